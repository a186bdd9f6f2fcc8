#pragma once

#include "core/multicluster/dispatched_kinds.hpp"

// The copy of a job that runs on the chosen worker, and the status that comes back from it.
namespace oncue {

/// The copy names `workload` as its prebuilt Workload, and is suspended until the worker starts it.
OtherObject job_copy_of(const DispatchedKind& kind, const OtherObject& job, const Workload& workload,
                        const std::string& origin);

/// False if the copy was made of an earlier job of the same name.
bool is_copy_of(const OtherObject& copy, const OtherObject& job);

/// Whether the job has the size that `workload` has quota for, or its copy can be given that size.
bool can_follow_size(const DispatchedKind& kind, const OtherObject& job, const Workload& workload);

/// The copy with the edits that a running job may get: its priority class, the size of an elastic job and the
/// slice that covers it, a RayService's applications, and all the spec of a set. Empty if it has them.
std::optional<OtherObject> revised_job_copy(const DispatchedKind& kind, const OtherObject& copy,
                                            const OtherObject& job, const Workload& workload);

/// The job with the status of its copy, as far as the manager's API server accepts that. With a null `copy`,
/// its status no longer shows any Pods. Empty if it has that status.
std::optional<OtherObject> with_status_of(const DispatchedKind& kind, const OtherObject& job,
                                          const OtherObject* copy);

}  // namespace oncue
