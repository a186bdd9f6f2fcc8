#pragma once

#include "core/job_kinds/job_kinds.hpp"
#include "core/model/workload.hpp"
#include "core/schema/findings.hpp"

// Where in a job's document its pod sets are, and where what admission adds to them goes.
namespace oncue {

struct PodSetSite {
  std::string name;
  std::int32_t count = 1;
  std::int32_t reclaimable = 0;
  std::int32_t index_offset = 0;
  /// Only its labels and its count of subgroups.
  TopologyRequest ranking;
  /// The template, with what the kind's controller will add.
  Json pods;
  Pointer place;
  /// What stands for the template while the document has none.
  Json stand_in;
  /// Of an AppWrapper: the component, and which of its pod sets this is.
  std::size_t component = 0;
  std::size_t position = 0;
};

std::vector<PodSetSite> find_sites(const std::vector<PodSetRule>& rules, const Json& job);
/// Whether it is a set that another kind's controller has made, as a LeaderWorkerSet's StatefulSets are.
bool is_part_of_another(const JobKind& kind, const std::vector<PodSetSite>& sites);
/// Writes the fields that admission changes, and leaves out those that are empty.
void write_placement(Json& pods, const PodTemplateSpec& wanted);

// An AppWrapper has its pods inside other objects, and takes additions in a list beside each.

std::vector<PodSetSite> find_wrapped_sites(const JobKind& kind, const Json& wrapper);
void warn_of_free_components(const JobKind& kind, const Json& wrapper, Findings& findings);
/// Adds to a template what the wrapper says to.
void add_wrapped(PodTemplateSpec& pods, const PodSetSite& site, const Json& wrapper);
/// `wanted` is null to add nothing.
void write_wrapped(Json& wrapper, const PodSetSite& site, const PodTemplateSpec* wanted);

// A TrainJob has its pods in a runtime, and takes additions as a patch of that.

Subject runtime_of(const Json& train_job);
/// The replicatedJobs of the JobSet that it will run.
Json replicated_jobs(const Json& train_job, const Json& runtime);
/// The patch of the JobSet's spec that is admission's to write. It is added if the job lacks it.
Json& own_patches(Json& train_job);

}  // namespace oncue
