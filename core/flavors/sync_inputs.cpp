#include "core/flavors/sync_inputs.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

template <class T>
bool plans_alike(const T& before, const T& after) {
  const auto identity = [](const Metadata& each) {
    return std::tie(each.uid, each.annotations, each.owner_references, each.deletion_timestamp, each.labels);
  };
  if (identity(before.metadata) != identity(after.metadata)) return false;
  if constexpr (std::same_as<T, Node>) {
    return before.is_like(after);
  } else if constexpr (std::same_as<T, ClusterQueue> || std::same_as<T, LocalQueue>) {
    return before.spec == after.spec;
  } else {
    return false;
  }
}

template <class T>
bool note(const Change& change, Objects<T>& objects) {
  const auto after = change.as<T>();
  if (!after) return false;
  const auto before = value_of(objects, after->metadata.key());
  change.apply_to(objects);
  return change.deleted || !before || !plans_alike(*before, *after);
}

}  // namespace

std::vector<std::string_view> SyncInputs::kinds() {
  return {KaiwoQueueConfig::kind,      KaiwoConfig::kind,  Topology::kind,
          ResourceFlavor::kind,        ClusterQueue::kind, LocalQueue::kind,
          WorkloadPriorityClass::kind, Namespace::kind,    Node::kind};
}

bool SyncInputs::observe(const Change& change) {
  const auto in = [&](auto&... tables) { return (note(change, tables) || ...); };
  return in(declarations, settings, topologies, flavors, cluster_queues, local_queues, priority_classes,
            namespaces, nodes);
}

const KaiwoQueueConfig* SyncInputs::declaration() const {
  const auto* found = lookup(declarations, Key{.name = declaration_name});
  return found && !(*found)->metadata.deletion_timestamp ? found->get() : nullptr;
}

DiscoverySettings SyncInputs::discovery() const {
  const auto found = value_of(settings, Key{.name = declaration_name});
  return found ? found->spec : DiscoverySettings{};
}

}  // namespace oncue
