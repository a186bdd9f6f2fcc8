#include "core/model/all_kinds.hpp"
#include "messages/reports.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"

namespace oncue {
namespace {

[[maybe_unused]] void act_as_each_owner(const JobReportInbox& as_job_controller,
                                        const DecisionInbox& as_scheduler, const VerdictInbox& as_check,
                                        const Store<SchedulerEdit>& scheduler_store,
                                        const Store<JobControllerEdit>& job_store,
                                        const Store<WorkloadControllerEdit>& workload_store,
                                        const Store<PodReleaserEdit>& releaser_store) {
  post(as_job_controller, Stopped{});
  post(as_scheduler, Reserve{});
  post(as_check, Verdict{});
  post(scheduler_store, Write<SchedulerEdit>{{}, 1, SetStatus<ClusterQueue>{}});
  post(job_store, Write<JobControllerEdit>{{}, 1, Create<Workload>{}});
  post(job_store, Write<JobControllerEdit>{{}, 1, Patch{Workload{}, SetPriorityClass{}}});
  post(job_store, Write<JobControllerEdit>{{}, 1, Patch{Pod{}, AdmitPod{}}});
  post(workload_store, Write<WorkloadControllerEdit>{{}, 1, Patch{Workload{}, SetPriority{}}});
  post(releaser_store, Write<PodReleaserEdit>{{}, 1, Patch{Pod{}, PlacePod{}}});

#if TRESPASS == 1
  post(as_job_controller, Reserve{});
#elif TRESPASS == 2
  post(as_scheduler, Verdict{});
#elif TRESPASS == 3
  post(as_check, Stopped{});
#elif TRESPASS == 4
  post(scheduler_store, Write<WorkloadControllerEdit>{{}, 1, SetStatus<Workload>{}});
#elif TRESPASS == 5
  post(job_store, Write<JobControllerEdit>{{}, 1, SetStatus<Workload>{}});
#elif TRESPASS == 6
  post(job_store, Write<JobControllerEdit>{{}, 1, Patch{Workload{}, SetPriority{}}});
#elif TRESPASS == 7
  post(workload_store, Write<WorkloadControllerEdit>{{}, 1, Update<Workload>{}});
#elif TRESPASS == 8
  post(releaser_store, Write<PodReleaserEdit>{{}, 1, Patch{Pod{}, AdmitPod{}}});
#endif
}

}  // namespace
}  // namespace oncue
