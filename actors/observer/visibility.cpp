#include "actors/observer/visibility.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

constexpr std::uint64_t default_limit = 1000;

Json item_for(const Workload& workload, std::size_t in_cluster_queue, std::size_t in_local_queue) {
  const auto& metadata = workload.metadata;
  Json item{{"metadata",
             {{"name", metadata.name},
              {"namespace", metadata.namespace_},
              {"creationTimestamp", format_time(metadata.creation_timestamp)}}},
            {"priority", workload.spec.priority.value_or(0)},
            {"localQueueName", workload.spec.queue_name},
            {"positionInClusterQueue", in_cluster_queue},
            {"positionInLocalQueue", in_local_queue}};
  for (const auto& owner : metadata.owner_references) {
    item["metadata"]["ownerReferences"].push_back(
        {{"apiVersion", owner.api_version}, {"kind", owner.kind}, {"name", owner.name}, {"uid", owner.uid}});
  }
  return item;
}

/// A PendingWorkloadsSummary of the ClusterQueue, or only of `local_queue` if that has a name.
HttpResponse summary(const RequestTarget& target, const ClusterView& view, const std::string& cluster_queue,
                     const Key& local_queue) {
  const auto offset = target.number("offset").value_or(0);
  const auto limit = target.number("limit").value_or(default_limit);
  auto items = Json::array();
  std::map<Key, std::size_t> seen;
  std::size_t position = 0;
  for (const auto& pending : view.pending_in(cluster_queue)) {
    const auto in_cluster_queue = position++;
    const auto in_local_queue = seen[pending.local_queue]++;
    const bool wanted = local_queue.name.empty()
                            ? in_cluster_queue >= offset
                            : pending.local_queue == local_queue && in_local_queue >= offset;
    if (wanted && items.size() < limit)
      items.push_back(
          item_for(*view.workloads.at(pending.ticket.key).workload, in_cluster_queue, in_local_queue));
  }
  return {.body = to_text({{"apiVersion", target.steps[1] + "/" + target.steps[2]},
                           {"kind", "PendingWorkloadsSummary"},
                           {"metadata", Json::object()},
                           {"items", std::move(items)}})};
}

HttpResponse missing(const char* resource, const std::string& name) {
  return failure(404, "NotFound",
                 fmt::format("{}.{} \"{}\" not found", resource, kueue_visibility().group, name));
}

HttpResponse pending_workloads(const RequestTarget& target, const ClusterView& view) {
  const auto& steps = target.steps;
  if (steps.size() == 6 && steps[3] == "clusterqueues" && steps[5] == "pendingworkloads") {
    return view.catalog.cluster_queues.contains({.name = steps[4]}) ? summary(target, view, steps[4], {})
                                                                    : missing("clusterqueue", steps[4]);
  }
  if (steps.size() == 8 && steps[3] == "namespaces" && steps[5] == "localqueues" &&
      steps[7] == "pendingworkloads") {
    const auto queue = value_of(view.catalog.local_queues, Key{steps[4], steps[6]});
    return queue ? summary(target, view, queue->spec.cluster_queue, queue->metadata.key())
                 : missing("localqueue", steps[6]);
  }
  return no_such_resource();
}

}  // namespace

HttpResponse no_such_resource() {
  return failure(404, "NotFound", "the server could not find the requested resource");
}

std::optional<VisibilityPath> own_path_in(const RequestTarget& target) {
  auto steps = target.steps;
  if (steps.size() < 4 || steps[1] != oncue_visibility().group ||
      !contains(oncue_visibility().versions, steps[2]))
    return std::nullopt;
  const bool is_namespaced = steps[3] == "namespaces";
  const std::size_t first = is_namespaced ? 5 : 3;
  if (steps.size() <= first || steps.size() > first + 2) return std::nullopt;
  steps.resize(first + 2);
  return {{is_namespaced ? steps[4] : "", steps[first], steps[first + 1]}};
}

HttpResponse answer_visibility(const RequestTarget& target, const ClusterView& view) {
  const auto& steps = target.steps;
  const bool is_kueues = steps[1] == kueue_visibility().group;
  const auto& api = is_kueues ? kueue_visibility() : oncue_visibility();
  if (steps.size() == 2) return {.body = to_text(api.discovery())};
  if (!contains(api.versions, steps[2])) return no_such_resource();
  if (steps.size() == 3) return {.body = to_text(api.resource_list(steps[2]))};
  return is_kueues ? pending_workloads(target, view) : no_such_resource();
}

}  // namespace oncue
