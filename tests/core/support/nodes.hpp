#pragma once

#include "testing/objects.hpp"

// Nodes, and work that is placed on them.
namespace oncue::test {

/// The body of a Ready node of the pool "standard" with so many cores. Its hostname is its name.
Json node_in(const std::string& rack, const std::string& name, int cores);
/// The body of a Topology of racks and hosts.
Json racks_and_hosts();
/// The body of a flavor of the pool "standard", with the topology "racks".
Json placed_flavor();
/// The body of an Indexed Job. `annotations` is the YAML of those of its pods, without
/// "kueue.x-k8s.io/podset-".
Json gang_job(const std::string& queue, int pods, int cores, const std::string& annotations = "{}");

/// Such as "a1:2 a2:1".
std::string spelled(const Placement& placement);
/// The placement of one pod set, as `spelled` prints it, or "nowhere".
std::string placement_of(const Workload& workload, std::size_t pod_set = 0);

}  // namespace oncue::test
