#include "core/job_kinds/ray_service.hpp"

#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/pod_set_sites.hpp"
#include "core/jobs/recorded_containers.hpp"

namespace oncue {
namespace {

/// On a RayService: a digest of its `rayClusterConfig`. KubeRay copies it to each RayCluster that it creates.
constexpr auto cluster_revision_annotation = "oncue/cluster-revision";

/// A digest of a RayCluster's spec, without what admission writes and the replica counts, which the Workload
/// records.
std::string revision_of(Json cluster) {
  const auto strip = [](Json& group) {
    if (!at_path(group, "template.spec").is_object()) return;
    for (const auto* field : {"replicas", "minReplicas", "maxReplicas", "scaleStrategy"}) group.erase(field);
    group["template"].erase("metadata");
    write_placement(group["template"], {});
  };
  if (!cluster.is_object()) return {};
  cluster.erase("suspend");
  strip(cluster["headGroupSpec"]);
  for (auto& group : cluster["workerGroupSpecs"]) strip(group);
  normalise(cluster);
  return shape_digest(to_text(cluster));
}

bool is_suspended(const OtherObject& cluster) {
  return at_path(parse_stored(cluster.content), "spec.suspend") == true;
}

bool is_outdated(const OtherObject& cluster, const Metadata& service) {
  const auto* wanted = lookup(service.annotations, cluster_revision_annotation);
  if (!wanted) return false;
  const auto* noted = lookup(cluster.metadata.annotations, cluster_revision_annotation);
  return *wanted != (noted ? *noted : revision_of(member(parse_stored(cluster.content), "spec")));
}

}  // namespace

void take_over_upgrades(Json& service) {
  if (!at_path(service, "spec.rayClusterConfig").is_object()) return;
  auto& spec = service["spec"];
  // While `spec.suspend` is set the service is in no queue. It must not start without admission once that is
  // cleared.
  if (member(spec, "suspend") == true) spec["rayClusterConfig"]["suspend"] = true;
  const bool taken_over = at_path(service, "metadata.annotations").contains(cluster_revision_annotation);
  if (!taken_over && at_path(spec, "upgradeStrategy.type") == "None") return;
  spec["upgradeStrategy"] = {{"type", "None"}};
  service["metadata"]["annotations"][cluster_revision_annotation] = revision_of(spec["rayClusterConfig"]);
}

bool cluster_is_active(const Ref<OtherObject>& cluster) {
  const auto content = parse_stored(cluster->content);
  if (at_path(content, "spec.suspend") != true) return true;
  // KubeRay no longer updates the status of a cluster that is being deleted.
  return !cluster->metadata.deletion_timestamp &&
         (at_path(content, "status.state") == "ready" ||
          at_path(content, "status.conditions[RayClusterSuspending].status") == "True");
}

std::optional<JobStep> next_ray_service_step(const JobOutline& service, const RayClusters& clusters) {
  if (service.metadata().deletion_timestamp) return std::nullopt;
  std::size_t living = 0;
  bool outdated = false;
  for (const auto& cluster : clusters) {
    if (cluster->metadata.deletion_timestamp) continue;
    if (is_suspended(*cluster) != service.suspended) {
      return JobStep{.edit = Delete<OtherObject>{*cluster},
                     .notice = {{"DeletedCluster",
                                 fmt::format("Deleted RayCluster {}, to {} the service", cluster->metadata.name,
                                             service.suspended ? "stop" : "start")}}};
    }
    ++living;
    outdated = outdated || is_outdated(*cluster, service.metadata());
  }
  if (service.suspended || (living <= 1 && !outdated)) return std::nullopt;
  // The service keeps its Workload, and so is resumed once the old Pods are gone.
  return JobStep{.edit = service.revised(true, service.pod_sets),
                 .notice = {{"Stopped", "Its RayCluster is being replaced"}}};
}

}  // namespace oncue
