#include "core/model/all_kinds.hpp"
#include "messages/reports.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"

namespace oncue {
namespace {

[[maybe_unused]] void act_as_each_owner(const JobReportInbox& as_job_controller,
                                        const DecisionInbox& as_scheduler, const VerdictInbox& as_check,
                                        const Store<SchedulerEdit>& scheduler_store,
                                        const Store<JobControllerEdit>& job_store) {
  post(as_job_controller, Stopped{});
  post(as_scheduler, Reserve{});
  post(as_check, Verdict{});
  post(scheduler_store, Write<SchedulerEdit>{{}, 1, SetStatus<ClusterQueue>{}});
  post(job_store, Write<JobControllerEdit>{{}, 1, Create<Workload>{}});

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
#endif
}

}  // namespace
}  // namespace oncue
