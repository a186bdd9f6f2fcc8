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
    for (const auto& key : std::exchange(unplanned_, {})) plan(key);
    for (const auto& key : agenda_.take_due(wake)) {
      const auto* owner = lookup(owners_, key);
      const auto workload = owner ? value_of(workloads_, *owner) : nullptr;
      if (!workload) continue;
      const auto& crew = crews_.at(*owner);
      if (auto edit = release_step(*workload, *crew.pods.at(key), crew.destinations)) {
        agenda_.write(key, std::move(*edit));
      }
    }
  }

 private:
  /// The Pods of one workload.
  struct Crew {
    Objects<Pod> pods;
    Destinations destinations;
  };

  void observe(const Change& change) {
    const auto key = metadata_of(change.object).key();
    if (change.apply_to(workloads_)) {
      if (const auto* crew = lookup(crews_, key)) {
        for (const auto& entry : crew->pods) agenda_.touch(entry.first);
        unplanned_.insert(key);
      }
      return;
    }
    if (const auto before = owners_.extract(key)) {
      crews_.at(before.mapped()).pods.erase(key);
      unplanned_.insert(before.mapped());
      agenda_.alarm().soon();
    }
    const auto pod = change.as<Pod>();
    if (const auto owner = change.deleted ? std::nullopt : placing_workload(*pod)) {
      owners_[key] = *owner;
      crews_[*owner].pods[key] = pod;
      unplanned_.insert(*owner);
      agenda_.touch(key);
    }
  }

  void plan(const Key& key) {
    auto& crew = crews_.at(key);
    const auto workload = value_of(workloads_, key);
    const auto promised = std::exchange(crew.destinations, {});
    if (workload) crew.destinations = plan_release(*workload, crew.pods, promised);
    for (const auto& [pod_key, pod] : crew.pods) {
      const auto& uid = pod->metadata.uid;
      if (crew.destinations.contains(uid) && !promised.contains(uid)) agenda_.touch(pod_key);
    }
    if (crew.pods.empty()) crews_.erase(key);
  }

  Environment environment_;
  Agenda<Key, PodReleaserEdit> agenda_;
  Objects<Workload> workloads_;
  std::map<Key, Crew> crews_;
  /// The workload of each Pod.
  std::map<Key, Key> owners_;
  std::set<Key> unplanned_;
};

}  // namespace

PodReleaserHandle start_pod_releaser(const Environment& environment, const Store<PodReleaserEdit>& store) {
  return spawn<PodReleaser, PodReleaserHandle>(environment, store);
}

}  // namespace oncue
