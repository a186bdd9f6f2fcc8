#pragma once

#include "core/jobs/steps.hpp"
#include "core/schema/json.hpp"

// KubeRay does not keep a RayService's RayClusters in step with it. Up to 1.6.0 it takes a change of
// rayClusterConfig.suspend for an upgrade, 1.5.2 and 1.6.1 pass it on except during one, and 1.7 reads it only
// when it makes a cluster. But every version replaces a deleted cluster with one made from the present spec.
namespace oncue {

using RayClusters = std::vector<Ref<OtherObject>>;

/// For the webhook. Sets `upgradeStrategy.type: None`, because KubeRay's own upgrade runs a second RayCluster
/// that has no quota. Records the wanted revision on the service, so that `next_ray_service_step` can upgrade
/// instead.
void take_over_upgrades(Json& service);

/// Whether the cluster may have pods. KubeRay stops updating a service's status once a cluster has no head.
bool cluster_is_active(const Ref<OtherObject>& cluster);

/// The next write that makes the service's RayClusters match it in suspension and revision. Empty if they do.
std::optional<JobStep> next_ray_service_step(const JobOutline& service, const RayClusters& clusters);

}  // namespace oncue
