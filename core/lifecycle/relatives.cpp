#include "core/lifecycle/relatives.hpp"

#include "core/common/lookup.hpp"
#include "core/lifecycle/variant_family.hpp"
#include "core/model/elastic.hpp"
#include "core/model/multikueue.hpp"
#include "core/model/variants.hpp"

namespace oncue {
namespace {

std::optional<Key> named_relative(const Workload& workload) {
  auto parent = parent_of(workload);
  return parent ? parent : predecessor_of(workload);
}

bool have_one_job(const Workload& one, const Workload& other) {
  const auto* job = one.metadata.controller();
  const auto* other_job = other.metadata.controller();
  if (job && other_job) return job->uid == other_job->uid;
  // On a worker, a job takes its manager's next slice only once that is admitted.
  const bool are_copies =
      is_copy(one.metadata) && is_copy(other.metadata) && chain_name(one) == chain_name(other);
  return (job == other_job || are_copies) && one.spec.queue_name == other.spec.queue_name;
}

bool is_owned_by(const Workload& variant, const Workload& parent) {
  return std::ranges::any_of(variant.metadata.owner_references,
                             [&](const OwnerReference& each) { return each.uid == parent.metadata.uid; });
}

}  // namespace

void RelativesIndex::follow(const Workload* before, const Workload* after) {
  if (const auto named = before ? named_relative(*before) : std::nullopt)
    erase_in(dependents_, *named, before->metadata.key());
  if (const auto named = after ? named_relative(*after) : std::nullopt)
    dependents_[*named].insert(after->metadata.key());
}

std::set<Key> RelativesIndex::observe(const Change& change) {
  const auto key = metadata_of(change.object).key();
  if (const auto local = change.as<LocalQueue>()) {
    const auto before = value_of(cluster_queue_names_, key);
    const auto after = change.deleted ? "" : local->spec.cluster_queue;
    change.deleted ? (void)cluster_queue_names_.erase(key) : (void)(cluster_queue_names_[key] = after);
    const bool matters =
        concurrent_queues_.contains({.name = before}) || concurrent_queues_.contains({.name = after});
    return matters && before != after ? std::set{key} : std::set<Key>{};
  }
  const auto queue = change.as<ClusterQueue>();
  if (!queue) return {};
  const auto before = value_of(concurrent_queues_, key);
  const bool is_concurrent = !change.deleted && queue->spec.concurrent_admission_policy;
  Change{queue, !is_concurrent}.apply_to(concurrent_queues_);
  std::set<Key> affected;
  if (before ? is_concurrent && before->spec == queue->spec : !is_concurrent) return affected;
  for (const auto& [local, name] : cluster_queue_names_) {
    if (name == key.name) affected.insert(local);
  }
  return affected;
}

std::vector<Key> RelativesIndex::family_of(const Workload& workload) const {
  if (dependents_.empty()) return {};
  std::set<Key> family;
  for (const auto& head : {std::optional(workload.metadata.key()), named_relative(workload)}) {
    const auto* dependents = head ? lookup(dependents_, *head) : nullptr;
    if (!dependents) continue;
    family.insert(*head);
    family.insert(dependents->begin(), dependents->end());
  }
  return {family.begin(), family.end()};
}

std::vector<Ref<Workload>> RelativesIndex::dependents_of(const Key& workload, const Find& find) const {
  std::vector<Ref<Workload>> found;
  for (const auto& key : value_of(dependents_, workload)) {
    if (auto each = find(key)) found.push_back(std::move(each));
  }
  return found;
}

void RelativesIndex::add_variants(const Workload& parent, const Find& find, const Configuration& configuration,
                                  Relatives& relatives) const {
  if (configuration.features.concurrent_admission && !is_elastic(parent.metadata)) {
    const auto name = value_of(cluster_queue_names_, Key{parent.metadata.namespace_, parent.spec.queue_name});
    relatives.concurrent_queue = value_of(concurrent_queues_, Key{.name = name});
  }
  if (!is_variant_parent(parent)) return;
  std::ranges::copy_if(dependents_of(parent.metadata.key(), find), std::back_inserter(relatives.variants),
                       [&](const Ref<Workload>& each) { return is_owned_by(*each, parent); });
  std::ranges::stable_sort(relatives.variants, {}, [&](const Ref<Workload>& each) {
    return preference_of(flavor_of(*each), relatives.concurrent_queue.get());
  });
}

Relatives RelativesIndex::relatives_of(const Workload& workload, const Find& find,
                                       const Configuration& configuration) const {
  Relatives relatives;
  if (dependents_.empty() && concurrent_queues_.empty()) return relatives;
  if (const auto key = parent_of(workload)) {
    auto parent = find(*key);
    if (!parent || !is_owned_by(workload, *parent) || !is_variant_parent(*parent)) return relatives;
    add_variants(*parent, find, configuration, relatives);
    relatives.parent = std::move(parent);
    return relatives;
  }
  add_variants(workload, find, configuration, relatives);
  const auto key = predecessor_of(workload);
  if (auto earlier = key ? find(*key) : nullptr;
      earlier && !earlier->status.finished() && have_one_job(workload, *earlier))
    relatives.predecessor = std::move(earlier);
  for (auto& each : dependents_of(workload.metadata.key(), find)) {
    if (!is_variant(*each) && each->status.admitted() && have_one_job(workload, *each))
      relatives.successor = std::move(each);
  }
  return relatives;
}

}  // namespace oncue
