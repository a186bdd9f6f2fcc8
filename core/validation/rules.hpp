#pragma once

#include "core/model/all_kinds.hpp"
#include "core/schema/findings.hpp"
#include "core/validation/admission.hpp"

// The rules of each kind that a schema cannot state. `before` is null for a new object.
namespace oncue {

void check_rules(const ResourceFlavor& flavor, const ResourceFlavor* before, Findings& findings);
void check_rules(const Topology& topology, const Topology* before, Findings& findings);
void check_rules(const ClusterQueue& queue, const ClusterQueue* before, Findings& findings);
void check_rules(const Cohort& cohort, const Cohort* before, Findings& findings);
void check_rules(const AdmissionCheck& check, const AdmissionCheck* before, Findings& findings);
void check_rules(const Workload& workload, const Workload* before, Findings& findings);
void check_rules(const KaiwoQueueConfig& declaration, const KaiwoQueueConfig* before, Findings& findings);
void check_rules(const KaiwoConfig& settings, const KaiwoConfig* before, Findings& findings);
void check_rules(const Job& job, const Job* before, bool has_default_queue, Findings& findings);

/// Those of a Job's rules that are not Kubernetes' own.
void check_queueing(const Job& job, const Job* before, bool has_default_queue, Findings& findings);

/// Those of a Pod and of a described job. They pass what no kind that is turned on queues.
void check_queueing(const Pod& pod, const Pod* before, const Surroundings& surroundings, Findings& findings);
void check_queueing(const Ref<OtherObject>& object, const Ref<OtherObject>& before,
                    const Surroundings& surroundings, Findings& findings);

// Shared by several kinds.

struct Queued {
  const Metadata& metadata;
  bool running = false;
};

inline constexpr auto fixed_while_running = "Invalid value: field is immutable while the job is not suspended";

/// The labels and annotations of any job.
void check_queueing(const Queued& job, const std::optional<Queued>& before, bool has_default_queue,
                    Findings& findings);
void check_tolerations(const std::vector<Toleration>& tolerations, const std::string& path, Findings& findings);
void check_pod(const PodSpec& pod, const std::string& path, Findings& findings);
void check_topology_requests(const std::vector<PodSet>& pod_sets, Findings& findings);
void check_pod_set_groups(const std::vector<PodSet>& pod_sets, const std::string& path, Findings& findings);
/// Those of a template for `pods` pods.
void check_topology_annotations(const Labels& annotations, std::int32_t pods, const std::string& path,
                                Findings& findings);
void check_placements(const Admission& admission, Findings& findings);
/// The annotations of a Job or a Workload that bear on admission.
void check_admission_annotations(const Metadata& metadata, const Metadata* before, Findings& findings);

}  // namespace oncue
