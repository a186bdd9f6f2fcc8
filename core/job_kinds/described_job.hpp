#pragma once

#include "core/job_kinds/jobset_stages.hpp"
#include "core/job_kinds/pod_set_sites.hpp"
#include "core/jobs/set_steps.hpp"

namespace oncue {

/// An object, as its kind's description reads it.
class DescribedJob {
 public:
  /// `others` has the runtimes that it may name. `kind` must outlive this, and any outline.
  DescribedJob(const JobKind& kind, Ref<OtherObject> object, const OtherObjects& others);

  /// For a kind that is not a set, only the base counts.
  SetOutline outline(const Configuration& configuration) const;
  /// Why its pod sets cannot be read, if they cannot.
  const std::vector<Problem>& problems() const { return problems_; }
  const std::vector<PodSetSite>& sites() const { return sites_; }
  /// All 0, but for a JobSet or a TrainJob.
  const Stages& stages() const { return stages_; }
  const Json& document() const { return document_; }
  /// The object with the status that its description plays at a stage, at which new conditions begin. Empty if
  /// it has that status, or the description lacks it.
  std::optional<OtherObject> at_stage(const std::string& stage, Time now) const;

 private:
  void read_pod_sets(const OtherObjects& others);
  void read_pod_set(const PodSetSite& site);
  OtherObject revised(bool suspend, const std::vector<PodSet>& wanted) const;

  const JobKind& kind_;
  Ref<OtherObject> object_;
  /// A TrainJob's also has the replicatedJobs that it will run. It and a JobSet's have `startedJobs`.
  Json document_;
  std::vector<PodSetSite> sites_;
  Stages stages_;
  std::vector<PodSet> pod_sets_;
  std::vector<Problem> problems_;
  std::optional<Subject> missing_;
};

/// A set, with those numbers in its status.
OtherObject with_replicas(OtherObject set, std::int64_t replicas, std::int64_t ready);

/// Such as "spec.groups[0].template".
std::string path_text(const Pointer& pointer);

}  // namespace oncue
