#pragma once

#include "core/jobs/steps.hpp"
#include "core/schema/json.hpp"

// KubeRay does not keep a RayService's RayClusters in step with it. Up to 1.6.0 it takes a change of
// rayClusterConfig.suspend for an upgrade, 1.5.2 and 1.6.1 pass it on except during one, and 1.7 reads it only
// when it makes a cluster. But every version replaces a deleted cluster with one made from the present spec.
namespace oncue {

using RayClusters = std::vector<Ref<OtherObject>>;

/// For the webhook. Keeps KubeRay from starting a second cluster beside the first, and notes on the service
/// which cluster it wants, so that `next_ray_service_step` can do the upgrade instead.
void take_over_upgrades(Json& service);

/// Whether the cluster may have pods. KubeRay stops updating a service's status once a cluster has no head.
bool cluster_is_active(const Ref<OtherObject>& cluster);

/// The write that brings a service and its clusters into line, if they are not.
std::optional<JobStep> next_ray_service_step(const JobOutline& service, const RayClusters& clusters);

}  // namespace oncue
