#include "core/jobs/child_pods.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/elastic_pods.hpp"
#include "core/jobs/injection.hpp"

namespace oncue {
namespace {

/// Bounds the search, because `ownerReferences` can form a cycle.
constexpr int deepest_child = 4;

template <class Index, class Name, class Member>
void set_member(Index& index, const Name& name, const Member& member, bool present) {
  if (present) return (void)index[name].insert(member);
  erase_in(index, name, member);
}

/// For a Pod that names no Workload. An AppWrapper can hold kinds that oncue does not watch, such as a
/// Deployment, so a Pod's owners need not lead to it.
std::optional<JobKey> wrapper_of(const Pod& pod) {
  const auto* name = lookup(pod.metadata.labels, "workload.codeflare.dev/appwrapper");
  if (!name || workload_named_by(pod)) return std::nullopt;
  return JobKey{"AppWrapper.workload.codeflare.dev", {pod.metadata.namespace_, *name}};
}

bool reads_the_same(const Pod& left, const Pod& right) {
  const auto read = [](const Pod& pod) {
    const auto& metadata = pod.metadata;
    const auto& spec = pod.spec;
    return std::tuple(std::tie(metadata.uid, metadata.deletion_timestamp, metadata.owner_references,
                               spec.containers, spec.init_containers, spec.resources, spec.overhead),
                      workload_named_by(pod), wrapper_of(pod), chain_named_by(pod), awaits_slice(pod),
                      chain_named_by(pod) && holds(pod.status.conditions, "Ready"));
  };
  return read(left) == read(right);
}

}  // namespace

std::optional<Key> workload_named_by(const Pod& pod) {
  const auto* name = lookup(pod.metadata.annotations, names::workload_annotation);
  return name ? std::optional(Key{pod.metadata.namespace_, *name}) : std::nullopt;
}

std::optional<Key> chain_named_by(const Pod& pod) {
  const auto* name = lookup(pod.metadata.annotations, names::slice_name_annotation);
  return name ? std::optional(Key{pod.metadata.namespace_, *name}) : std::nullopt;
}

void ChildPods::file(const Pod& pod, bool present) {
  const auto key = pod.metadata.key();
  if (const auto workload = workload_named_by(pod)) set_member(by_workload_, *workload, key, present);
  if (const auto chain = chain_named_by(pod)) set_member(by_chain_, *chain, key, present);
  if (const auto wrapper = wrapper_of(pod)) set_member(by_wrapper_, *wrapper, key, present);
  if (const auto* owner = pod.metadata.controller()) set_member(by_controller_, owner->uid, key, present);
}

Pods ChildPods::observe(const Ref<Pod>& pod, bool is_child) {
  const auto key = pod->metadata.key();
  Pods copies;
  if (auto before = pods_.extract(key)) {
    file(*before.mapped(), false);
    copies.push_back(std::move(before.mapped()));
  }
  if (is_child && !pod->ended()) {
    file(*pod, true);
    pods_.emplace(key, pod);
    copies.push_back(pod);
    any_seen_ = any_seen_ || has_admission_marks(pod->metadata.labels, pod->metadata.annotations);
  }
  return copies.size() == 2 && reads_the_same(*copies.front(), *copies.back()) ? Pods{} : copies;
}

void ChildPods::observe_owner(const Metadata& owner, bool deleted) {
  if (const auto before = controllers_.extract(owner.uid))
    set_member(dependents_, before.mapped().uid, owner.uid, false);
  const auto* controller = deleted ? nullptr : owner.controller();
  if (!controller) return;
  controllers_.emplace(owner.uid, *controller);
  set_member(dependents_, controller->uid, owner.uid, true);
}

void ChildPods::collect(const std::string& uid, int depth, Pods& pods) const {
  if (const auto* keys = lookup(by_controller_, uid)) {
    for (const auto& key : *keys) pods.push_back(pods_.at(key));
  }
  if (const auto* dependents = depth < deepest_child ? lookup(dependents_, uid) : nullptr) {
    for (const auto& each : *dependents) collect(each, depth + 1, pods);
  }
}

Pods ChildPods::of_job(const std::string& job_uid) const {
  Pods pods;
  collect(job_uid, 0, pods);
  return pods;
}

Pods ChildPods::of_chain(const Workload& slice, const std::string& job_uid) const {
  const auto& metadata = slice.metadata;
  auto keys = value_of(by_chain_, Key{metadata.namespace_, chain_name(slice)});
  keys.merge(value_of(by_workload_, metadata.key()));
  for (const auto& pod : of_job(job_uid)) keys.insert(pod->metadata.key());
  Pods pods;
  pods.reserve(keys.size());
  for (const auto& key : keys) pods.push_back(pods_.at(key));
  return pods;
}

Pods ChildPods::of(const Workload& workload, const std::string& job_uid) const {
  if (is_elastic(workload.metadata)) return of_chain(workload, job_uid);
  auto pods = of_job(job_uid);
  std::erase_if(pods,
                [](const auto& pod) { return pod->metadata.annotations.contains(names::workload_annotation); });
  if (const auto* keys = lookup(by_workload_, workload.metadata.key())) {
    for (const auto& key : *keys) pods.push_back(pods_.at(key));
  }
  const auto job = job_uid.empty() || by_wrapper_.empty() ? std::nullopt : job_key_of(workload);
  if (const auto* keys = job ? lookup(by_wrapper_, *job) : nullptr) {
    std::erase_if(pods, [&](const auto& pod) { return keys->contains(pod->metadata.key()); });
    for (const auto& key : *keys) pods.push_back(pods_.at(key));
  }
  return pods;
}

std::vector<JobKey> ChildPods::owners_of(const Pod& pod) const {
  std::vector<JobKey> owners;
  for (const auto* owner = pod.metadata.controller(); owner && std::ssize(owners) <= deepest_child;
       owner = lookup(controllers_, owner->uid))
    owners.push_back(key_of(*owner, pod.metadata.namespace_));
  if (auto wrapper = wrapper_of(pod)) owners.push_back(std::move(*wrapper));
  return owners;
}

}  // namespace oncue
