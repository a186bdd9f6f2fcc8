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
/// `by_oncue` lets the containers change while quota is reserved, as core/jobs/recorded_containers.hpp needs.
void check_rules(const Workload& workload, const Workload* before, Findings& findings, bool by_oncue = false);
void check_rules(const KaiwoQueueConfig& declaration, const KaiwoQueueConfig* before, Findings& findings);
void check_rules(const KaiwoConfig& settings, const KaiwoConfig* before, Findings& findings);
void check_rules(const Budget& budget, const Budget* before, Findings& findings);
void check_rules(const Job& job, const Job* before, bool has_default_queue, Findings& findings);

/// The rules for a Job that come from Kueue, not from Kubernetes.
void check_queueing(const Job& job, const Job* before, bool has_default_queue, Findings& findings);

/// The same rules for a Pod, and for a job whose kind has a JobKind. They accept any object that no enabled
/// framework queues.
void check_queueing(const Pod& pod, const Pod* before, const ValidationContext& context, Findings& findings);
void check_queueing(const Ref<OtherObject>& object, const Ref<OtherObject>& before,
                    const ValidationContext& context, Findings& findings);

// Shared by several kinds.

struct Queued {
  const Metadata& metadata;
  bool running = false;
};

inline constexpr auto fixed_while_running = "Invalid value: field is immutable while the job is not suspended";

/// Checks Kueue's labels and annotations on a job of any kind.
void check_queueing(const Queued& job, const std::optional<Queued>& before, bool has_default_queue,
                    Findings& findings);
void check_tolerations(const std::vector<Toleration>& tolerations, const std::string& path, Findings& findings);
void check_pod(const PodSpec& pod, const std::string& path, Findings& findings);
void check_topology_requests(const std::vector<PodSet>& pod_sets, Findings& findings);
void check_pod_set_groups(const std::vector<PodSet>& pod_sets, const std::string& path, Findings& findings);
/// Checks the topology annotations of a pod template whose pod set has `pods` Pods.
void check_topology_annotations(const Labels& annotations, std::int32_t pods, const std::string& path,
                                Findings& findings);
void check_placements(const Admission& admission, Findings& findings);
/// Checks the annotations of a job or a Workload that affect admission, such as its admission gates.
void check_admission_annotations(const Metadata& metadata, const Metadata* before, Findings& findings);

}  // namespace oncue
