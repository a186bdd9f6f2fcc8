#pragma once

#include "core/job_kinds/job_kinds.hpp"
#include "core/model/workload.hpp"
#include "core/schema/findings.hpp"

// Finds the pod sets in a job's JSON, and writes admission's additions back into it.
namespace oncue {

/// One pod set of a job, with the location of its template in the job's JSON.
struct PodSetSite {
  std::string name;
  std::int32_t count = 1;
  std::int32_t reclaimable = 0;
  std::int32_t index_offset = 0;
  /// Only `pod_index_label`, `sub_group_index_label` and `sub_group_count` are set.
  TopologyRequest ranking;
  /// The template, with what the kind's controller will add.
  Json pods;
  Pointer place;
  /// Where the job has the Pods' annotations, if that is not in the template.
  std::optional<Pointer> annotations_place;
  /// The JobKind's `default` template, used while the job has none at `place`.
  Json stand_in;
  /// Only for an AppWrapper: the index of the component, and of the pod set within that component.
  std::size_t component = 0;
  std::size_t position = 0;
  bool fixed_size = false;
  bool indivisible = false;
};

/// By whose rules a job is read. They differ where Kueue charges less than the job's Pods request.
enum class Reading { Own, Kueue };

std::vector<PodSetSite> find_sites(const std::vector<PodSetRule>& rules, const Json& job,
                                   Reading reading = Reading::Own);
/// Whether the job is a set that another kind's controller created, such as a LeaderWorkerSet's StatefulSet.
bool is_part_of_another(const JobKind& kind, const std::vector<PodSetSite>& sites);
/// Writes the fields that admission changes, and leaves out those that are empty.
void write_placement(Json& pods, const PodTemplateSpec& wanted);

// An AppWrapper's pod templates are inside its components. Admission's additions go in each component's
// `podSetInfos`.

std::vector<PodSetSite> find_wrapped_sites(const JobKind& kind, const Json& wrapper);
/// A wrapped pod template as Kueue reads it: only some fields, with Kubernetes' defaults.
Json wrapped_in_kueue(const Json& pods);
void warn_of_free_components(const JobKind& kind, const Json& wrapper, Findings& findings);
/// Adds the site's entry in `podSetInfos` to `pods`.
void add_wrapped(PodTemplateSpec& pods, const PodSetSite& site, const Json& wrapper);
/// Writes the site's entry in `podSetInfos`. A null `wanted` removes the component's whole list.
void write_wrapped(Json& wrapper, const PodSetSite& site, const PodTemplateSpec* wanted);

// A TrainJob's pod templates are in its training runtime. Admission's additions go in `spec.runtimePatches`.

Subject runtime_of(const Json& train_job);
/// The `replicatedJobs` of the JobSet that the TrainJob will run.
Json replicated_jobs(const Json& train_job, const Json& runtime, Reading reading);
/// oncue's patch of the JobSet's spec, in `spec.runtimePatches`. It is added if the TrainJob lacks it.
Json& own_patches(Json& train_job);
void remove_own_patches(Json& train_job);

}  // namespace oncue
