#pragma once

#include <set>

#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_key.hpp"
#include "core/jobs/steps.hpp"

namespace oncue {

/// Indexes the RayClusters, JobSets and Jobs that jobs' own controllers have created, where these show more
/// than the parent's status does.
class ChildObjects {
 public:
  /// `kinds` must outlive this object.
  explicit ChildObjects(const JobKinds& kinds) : kinds_(kinds) {}

  /// Both take the object before and after a change, and either may be null. The first returns the jobs to
  /// reconcile, and the second the Workloads whose jobs to reconcile.
  std::vector<JobKey> observe(const Ref<OtherObject>& before, const Ref<OtherObject>& after);
  std::vector<Key> observe(const Ref<Job>& before, const Ref<Job>& after);

  /// A RayService's RayClusters, or an AppWrapper's JobSets.
  std::vector<Ref<OtherObject>> of(const Metadata& job) const;
  /// Counts the child Jobs of `workloads` that are ready, except for indexes that have failed permanently.
  std::int64_t ready_with_failed_indexes(const Workloads& workloads) const;

 private:
  /// The object's controller, or null unless it is a RayService's RayCluster or an AppWrapper's JobSet.
  const OwnerReference* maker_of(const Ref<OtherObject>& object) const;

  const JobKinds& kinds_;
  /// By the UID of their controller.
  std::map<std::string, Objects<OtherObject>> made_;
  /// The Jobs that `ready_with_failed_indexes` counts, by Workload.
  std::map<Key, std::set<Key>> with_failed_indexes_;
};

}  // namespace oncue
