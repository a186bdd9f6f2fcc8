#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/flavors/comparison.hpp"
#include "core/flavors/sync_plan.hpp"
#include "core/flavors/target.hpp"
#include "core/model/names.hpp"
#include "core/quota/catalog.hpp"
#include "core/topology/node_needs.hpp"
#include "core/validation/validation.hpp"

namespace oncue {
namespace {

constexpr auto manager_label = "app.kubernetes.io/managed-by";
constexpr auto manager_name = "oncue";

/// The kinds that workloads are admitted to. Such an object gets `oncue/hold` before it is replaced.
template <class T>
constexpr bool has_reservations = std::same_as<T, ResourceFlavor> || std::same_as<T, Topology>;

template <class T>
std::string title(const T& object) {
  return fmt::format("{} {}", T::kind, object.metadata.key().text());
}

bool is_held(const Metadata& metadata) { return metadata.annotations.contains(names::hold_annotation); }

void mark_nodes(const SyncInputs& inputs, const std::vector<Pool>& pools, SyncPlan& plan) {
  const auto settings = inputs.discovery().nodes;
  std::map<const Node*, const Pool*> pool_of;
  for (const auto& pool : pools) {
    for (const auto& node : pool.nodes) pool_of[node.get()] = &pool;
  }
  for (const auto& [key, node] : inputs.nodes) {
    auto next = marked(*node, value_of(pool_of, node.get()), settings);
    if (next.is_like(*node) && next.metadata.annotations == node->metadata.annotations) continue;
    plan.steps.push_back({Update<Node>{std::move(next)}, "label"});
  }
}

class Planner {
 public:
  Planner(const SyncInputs& inputs, const KaiwoQueueConfig& declaration, Target target, SyncPlan& plan)
      : inputs_(inputs), declaration_(declaration), target_(std::move(target)), plan_(plan) {}

  void run() {
    for (const auto& [name, wanted] : target_.topologies) keep(wanted, inputs_.topologies);
    for (const auto& [name, wanted] : target_.flavors) keep(wanted, inputs_.flavors);
    for (const auto& [name, wanted] : target_.cluster_queues) keep(wanted, inputs_.cluster_queues);
    for (const auto& [queue, namespaces] : target_.namespaces) {
      for (const auto& home : namespaces) keep_local_queue({home, queue});
    }
    for (const auto& [name, wanted] : target_.priority_classes) keep(wanted, inputs_.priority_classes);

    note_referrers(inputs_.cluster_queues);
    note_referrers(inputs_.flavors);
    remove_undeclared(inputs_.priority_classes, target_.priority_classes);
    remove_local_queues();
    remove_undeclared(inputs_.cluster_queues, target_.cluster_queues);
    remove_undeclared(inputs_.flavors, target_.flavors);
    remove_undeclared(inputs_.topologies, target_.topologies);
    for (const auto& [name, flavor] : target_.flavors) report_unlabelled_nodes(flavor);
  }

 private:
  bool owns(const Metadata& metadata) const {
    const auto* owner = metadata.controller();
    return owner && owner->uid == declaration_.metadata.uid;
  }

  bool owns(const LocalQueue& queue) const {
    const auto* owner = queue.metadata.controller();
    const auto parent = value_of(inputs_.cluster_queues, Key{.name = queue.metadata.name});
    return owner && parent && owner->uid == parent->metadata.uid && owns(parent->metadata);
  }

  template <class T>
  void keep(T wanted, const Objects<T>& objects) {
    const auto existing = value_of(objects, wanted.metadata.key());
    if (existing && !owns(existing->metadata)) return name_taken(wanted);
    auto next = existing ? updated(*existing, wanted) : std::nullopt;
    if (existing && !next && !existing->metadata.deletion_timestamp) return lift_hold(*existing);
    if (const auto problem = problem_with(wanted)) {
      plan_.obstacles.push_back({"Invalid", fmt::format("{}: {}", title(wanted), *problem)});
      invalid_.insert({T::kind, wanted.metadata.key()});
      if (existing) lift_hold(*existing);
      return;
    }
    wanted.metadata.owner_references = {
        controlled_by(kaiwo_api_version, KaiwoQueueConfig::kind, declaration_.metadata)};
    if (!existing) {
      plan_.steps.push_back({Create<T>{std::move(wanted)}, "create"});
    } else if (const auto why = why_replace(*existing, wanted); !why.empty()) {
      replace(*existing, std::move(wanted), why);
    } else if (next) {
      next->metadata.annotations.erase(names::hold_annotation);
      plan_.steps.push_back({Update<T>{std::move(*next)}, "update"});
    }
  }

  template <class T>
  void name_taken(const T& wanted) {
    plan_.obstacles.push_back(
        {"NameTaken", title(wanted) + " exists, and is someone else's; delete it, or declare another name"});
  }

  template <class T>
  std::optional<std::string> problem_with(const T& wanted) const {
    const auto object = share(wanted);
    if (auto problem = why_refused(object)) return problem;
    for (const auto& named : references(object)) {
      if (will_exist(named, inputs_.flavors, target_.flavors) &&
          will_exist(named, inputs_.topologies, target_.topologies))
        continue;
      return fmt::format("it names {} {}, which is not validly declared", named.kind, named.key.name);
    }
    return std::nullopt;
  }

  /// Whether `subject` will exist after the sync. True if its kind is not `T`.
  template <class T>
  bool will_exist(const Subject& subject, const Objects<T>& objects,
                  const std::map<std::string, T>& wanted) const {
    if (subject.kind != T::kind) return true;
    const auto existing = value_of(objects, subject.key);
    if (!wanted.contains(subject.key.name)) return existing && !owns(existing->metadata);
    return existing || !invalid_.contains(subject);
  }

  template <class T>
  static std::string why_replace(const T& existing, const T& wanted) {
    if constexpr (has_reservations<T>) {
      if (const auto* field = immutable_change(existing, wanted))
        return fmt::format("its {} cannot change", field);
    }
    return existing.metadata.deletion_timestamp ? "it is being deleted" : "";
  }

  /// Adds `oncue/hold` and the in-use finalizer in one write. The scheduler removes the finalizer once it has
  /// seen the hold and nothing holds quota in the flavor. So a missing finalizer proves that no admission is
  /// under way, and that the object is safe to delete.
  template <class T>
  void replace(const T& existing, T wanted, const std::string& why) {
    const auto& metadata = existing.metadata;
    const bool guarded = contains(metadata.finalizers, names::in_use_finalizer);
    const auto* work = "the workloads on it to end";
    if constexpr (has_reservations<T>) {
      const bool drain =
          value_of(declaration_.metadata.annotations, names::replacement_annotation) == names::drain_hold;
      const auto* hold = drain ? names::drain_hold : names::waiting_hold;
      const bool holding = value_of(metadata.annotations, names::hold_annotation) == hold;
      if (!holding) {
        auto held = existing;
        held.metadata.annotations[names::hold_annotation] = hold;
        if (!guarded && !metadata.deletion_timestamp)
          held.metadata.finalizers.emplace_back(names::in_use_finalizer);
        plan_.steps.push_back({Update<T>{std::move(held)}, drain ? "drain" : "stop admissions to", why});
      }
      if (!metadata.deletion_timestamp) {
        plan_.steps.push_back({Delete<T>{existing}, "delete", why, holding && !guarded ? "" : work});
      }
    }
    const bool busy = metadata.deletion_timestamp && guarded;
    plan_.steps.push_back({Create<T>{std::move(wanted)}, "create", why, busy ? work : "the old one to go"});
  }

  template <class T>
  void lift_hold(T existing) {
    if (!is_held(existing.metadata)) return;
    existing.metadata.annotations.erase(names::hold_annotation);
    plan_.steps.push_back({Update<T>{std::move(existing)}, "resume admissions to"});
  }

  void keep_local_queue(const Key& key) {
    const auto parent = value_of(inputs_.cluster_queues, Key{.name = key.name});
    if (parent ? !owns(parent->metadata) : invalid_.contains({ClusterQueue::kind, {.name = key.name}})) return;
    LocalQueue wanted{
        {.name = key.name, .namespace_ = key.namespace_, .labels = {{manager_label, manager_name}}},
        {key.name}};
    if (const auto existing = value_of(inputs_.local_queues, key)) {
      if (!owns(*existing)) name_taken(wanted);
      return;
    }
    const auto home = value_of(inputs_.namespaces, Key{.name = key.namespace_});
    if (!home || home->metadata.deletion_timestamp) {
      plan_.warnings.push_back(fmt::format("{} waits for its namespace", title(wanted)));
      return;
    }
    const bool has_parent = parent && !parent->metadata.deletion_timestamp;
    if (has_parent)
      wanted.metadata.owner_references = {
          controlled_by(names::kueue_api_version, ClusterQueue::kind, parent->metadata)};
    plan_.steps.push_back(
        {Create<LocalQueue>{std::move(wanted)}, "create", "", has_parent ? "" : "its ClusterQueue"});
  }

  template <class T>
  void note_referrers(const Objects<T>& objects) {
    for (const auto& [key, object] : objects) {
      for (const auto& named : references(object)) referrers_.try_emplace(named, title(*object));
    }
  }

  template <class T>
  void remove(const T& object) {
    if (object.metadata.deletion_timestamp) return plan_.lingering.push_back(title(object));
    // Delete nothing while any declared object is invalid. The same edit may have misspelt a name, and so would
    // delete an object that is still wanted.
    std::string awaits = invalid_.empty() ? "" : "a valid declaration";
    if (const auto* user = lookup(referrers_, Subject{T::kind, object.metadata.key()}))
      awaits = *user + " to stop naming it";
    if constexpr (has_reservations<T>) {
      if (!awaits.empty()) lift_hold(object);
    }
    plan_.steps.push_back({Delete<T>{object}, "delete", "", std::move(awaits)});
  }

  template <class T>
  void remove_undeclared(const Objects<T>& objects, const std::map<std::string, T>& wanted) {
    for (const auto& [key, object] : objects) {
      if (owns(object->metadata) && !wanted.contains(key.name)) remove(*object);
    }
  }

  /// If a ClusterQueue lists no `namespaces`, Kaiwo creates its LocalQueues as jobs arrive. Those stay as long
  /// as the ClusterQueue is declared.
  void remove_local_queues() {
    for (const auto& [key, queue] : inputs_.local_queues) {
      if (!owns(*queue)) continue;
      const auto listed = value_of(target_.namespaces, key.name);
      const bool on_demand = listed.empty() && target_.cluster_queues.contains(key.name) &&
                             value_of(queue->metadata.labels, manager_label) != manager_name;
      if (!on_demand && !contains(listed, key.namespace_)) remove(*queue);
    }
  }

  void report_unlabelled_nodes(const ResourceFlavor& flavor) {
    const auto& name = flavor.spec.topology_name;
    const auto existing = value_of(inputs_.topologies, Key{.name = name});
    const auto* topology = target_.topologies.contains(name) ? &target_.topologies.at(name) : existing.get();
    if (!topology) return;
    for (const auto& [key, node] : inputs_.nodes) {
      if (!has_labels(node->metadata.labels, flavor.spec.node_labels)) continue;
      std::vector<std::string> missing;
      for (const auto& level : topology->spec.levels) {
        if (!node->metadata.labels.contains(level.node_label)) missing.push_back(level.node_label);
      }
      if (missing.empty()) continue;
      plan_.warnings.push_back(fmt::format("Node {} gets no work of flavor {} until it is labelled with {}",
                                           key.name, flavor.metadata.name, joined(missing, " and ")));
    }
  }

  const SyncInputs& inputs_;
  const KaiwoQueueConfig& declaration_;
  Target target_;
  SyncPlan& plan_;
  std::set<Subject> invalid_;
  /// For each object that others refer to, the title of one such referrer.
  std::map<Subject, std::string> referrers_;
};

}  // namespace

SyncPlan plan_sync(const SyncInputs& inputs) {
  const auto* declaration = inputs.declaration();
  const auto settings = inputs.discovery();
  SyncPlan plan;
  if (settings.dynamically_update_default_cluster_queue &&
      !inputs.declarations.contains({.name = declaration_name})) {
    plan.steps.push_back({Create<KaiwoQueueConfig>{{{.name = declaration_name}}}, "create"});
    return plan;
  }
  const auto pools = declaration ? find_pools(inputs.nodes, settings.nodes) : std::vector<Pool>{};
  mark_nodes(inputs, pools, plan);
  if (declaration) Planner(inputs, *declaration, target_of(declaration->spec, settings, pools), plan).run();
  return plan;
}

}  // namespace oncue
