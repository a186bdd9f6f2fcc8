#include "actors/pod_releaser/pod_releaser.hpp"

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/topology/release.hpp"

namespace oncue {
namespace {

class PodReleaser {
 public:
  PodReleaser(const PodReleaserHandle& self, Environment environment, const Store<PodReleaserEdit>& store)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "pod-releaser", kinds<Workload, Pod>()) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
  }

  void on(const Written& written) {
    if (written.current) observe(*written.current);
    agenda_.settle(written);
  }

  void on(const Wake& wake) {
    const auto due = agenda_.take_due(wake);
    for (const auto& subject : due) {
      if (subject.kind == Workload::kind) confirm(subject);
    }
    for (const auto& key : std::exchange(unplanned_, {}))
      agenda_.look_at({Workload::kind, key}, [this](const Subject& workload) { plan(workload.key); });
    for (const auto& subject : due) {
      if (subject.kind == Pod::kind) agenda_.look_at(subject, [this](const Subject& pod) { release(pod); });
    }
  }

 private:
  /// The Pods of one workload. The Workload watch may lag behind the Pod watch, so the cached Workload may show
  /// an earlier admission than the one that a new Pod belongs to. A Pod is therefore acted on only after a
  /// fresh read of the Workload: it moves from `unread` through `being_read` to `pods`.
  struct WorkloadPods {
    Objects<Pod> unread;
    Objects<Pod> being_read;
    Objects<Pod> pods;
    Destinations destinations;

    std::vector<Ref<Pod>> newcomers() const {
      std::vector<Ref<Pod>> all;
      for (const auto& [key, pod] : unread) all.push_back(pod);
      for (const auto& [key, pod] : being_read) all.push_back(pod);
      return all;
    }
  };

  /// The Agenda hands out a Workload only when no read of it is in flight, so the read for `being_read` is
  /// done.
  void confirm(const Subject& workload) {
    auto* members = lookup(by_workload_, workload.key);
    if (!members) return;
    for (const auto& entry : members->being_read) agenda_.touch({Pod::kind, entry.first});
    members->pods.merge(members->being_read);
    unplanned_.insert(workload.key);
    members->being_read = std::exchange(members->unread, {});
    if (members->being_read.empty()) return;
    agenda_.write(workload, Read<Workload>{{{workload.key.name, workload.key.namespace_}}});
  }

  void observe(const Change& change) {
    const auto key = metadata_of(change.object).key();
    if (const auto workload = change.as<Workload>()) {
      Change{workload, change.deleted || !workload->status.reserved()}.apply_to(workloads_);
      if (const auto* members = lookup(by_workload_, key)) {
        for (const auto& entry : members->pods) agenda_.touch({Pod::kind, entry.first});
        unplanned_.insert(key);
      }
      return;
    }
    const auto pod = change.as<Pod>();
    const auto owner = change.deleted ? std::nullopt : placing_workload(*pod);
    bool counts = false;
    if (const auto before = owners_.extract(key)) {
      auto& members = by_workload_.at(before.mapped());
      const auto known = members.pods.extract(key);
      counts = known && known.mapped()->metadata.uid == pod->metadata.uid && owner == before.mapped();
      members.unread.erase(key);
      members.being_read.erase(key);
      unplanned_.insert(before.mapped());
      agenda_.alarm().soon();
    }
    if (!owner) return;
    owners_[key] = *owner;
    (counts ? by_workload_[*owner].pods : by_workload_[*owner].unread)[key] = pod;
    agenda_.touch(counts ? Subject{Pod::kind, key} : Subject{Workload::kind, *owner});
  }

  void release(const Subject& subject) {
    const auto* owner = lookup(owners_, subject.key);
    const auto workload = owner ? value_of(workloads_, *owner) : nullptr;
    if (!workload) return;
    const auto& members = by_workload_.at(*owner);
    const auto pod = value_of(members.pods, subject.key);
    auto edit = pod ? release_step(*workload, *pod, members.destinations) : std::nullopt;
    if (!edit) return;
    agenda_.write(subject, std::move(*edit),
                  ObjectReference{"", std::string(Workload::kind), owner->namespace_, owner->name,
                                  workload->metadata.uid});
  }

  void plan(const Key& key) {
    auto& members = by_workload_.at(key);
    const auto workload = value_of(workloads_, key);
    const auto promised = std::exchange(members.destinations, {});
    if (workload) members.destinations = plan_release(*workload, members.pods, promised, members.newcomers());
    for (const auto& [pod_key, pod] : members.pods) {
      const auto& uid = pod->metadata.uid;
      if (members.destinations.contains(uid) && !promised.contains(uid)) agenda_.touch({Pod::kind, pod_key});
    }
    if (members.pods.empty() && members.unread.empty() && members.being_read.empty()) by_workload_.erase(key);
  }

  Environment environment_;
  Agenda<Subject, PodReleaserEdit> agenda_;
  /// Only those that hold quota.
  Objects<Workload> workloads_;
  std::map<Key, WorkloadPods> by_workload_;
  /// The workload of each Pod.
  std::map<Key, Key> owners_;
  std::set<Key> unplanned_;
};

}  // namespace

PodReleaserHandle start_pod_releaser(const Environment& environment, const Store<PodReleaserEdit>& store) {
  return spawn<PodReleaser, PodReleaserHandle>(environment, store);
}

}  // namespace oncue
