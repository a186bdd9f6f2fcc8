#pragma once

#include <set>

#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_key.hpp"
#include "core/jobs/steps.hpp"

namespace oncue {

/// What jobs' own controllers have made, other than Pods, where that tells more than the job's status does.
class ChildObjects {
 public:
  /// `kinds` must outlive it.
  explicit ChildObjects(const JobKinds& kinds) : kinds_(kinds) {}

  /// These take the copies before and after a change, of which one may be null. The first returns the jobs that
  /// need a look, and the second their Workloads.
  std::vector<JobKey> observe(const Ref<OtherObject>& before, const Ref<OtherObject>& after);
  std::vector<Key> observe(const Ref<Job>& before, const Ref<Job>& after);

  /// A RayService's RayClusters, or an AppWrapper's JobSets.
  std::vector<Ref<OtherObject>> of(const Metadata& job) const;
  /// The Jobs that run on these Workloads and are ready but for indexes that have failed for good.
  std::int64_t ready_with_failed_indexes(const Workloads& workloads) const;

 private:
  /// Null unless the object is one that `of` gives.
  const OwnerReference* maker_of(const Ref<OtherObject>& object) const;

  const JobKinds& kinds_;
  /// By the UID of their controller.
  std::map<std::string, Objects<OtherObject>> made_;
  /// By their Workload.
  std::map<Key, std::set<Key>> with_failed_indexes_;
};

}  // namespace oncue
