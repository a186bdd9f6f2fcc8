#include "core/lifecycle/milestones.hpp"

namespace oncue {

std::vector<Notice> milestones(const WorkloadStatus& before, const WorkloadStatus& after) {
  std::vector<Notice> notices;
  const auto reached = [&](const char* type) {
    return holds(before.conditions, type) ? nullptr : if_true(after.conditions, type);
  };
  if (const auto* reserved = reached(names::quota_reserved))
    notices.push_back({"QuotaReserved", reserved->message});
  if (before.cluster_name != after.cluster_name && !after.cluster_name.empty())
    notices.push_back({"MultiKueue", "Dispatched to the worker " + after.cluster_name});
  if (reached(names::admitted) && after.admission) {
    notices.push_back({"Admitted", "Admitted by ClusterQueue " + after.admission->cluster_queue});
  }
  if (before.admitted() && after.admitted() && before.admission != after.admission) {
    notices.push_back({"NodeReplaced", "Its pods on a lost node were given another"});
  }
  if (const auto* notice = reached(names::preemption_notice))
    notices.push_back({names::preemption_notice, notice->message, true});
  if (holds(before.conditions, names::preemption_notice) &&
      !holds(after.conditions, names::preemption_notice) && !after.evicted())
    notices.push_back({"PreemptionWithdrawn", "No workload needs its room any more, so it keeps running"});
  if (const auto* preempted = reached(names::preempted)) notices.push_back({"Preempted", preempted->message});
  if (const auto* target = reached(names::deactivation_target); target && target->reason == "AdmissionCheck")
    notices.push_back({"AdmissionCheckRejected", "Deactivated due to " + target->message, true});
  if (const auto* evicted = reached(names::evicted))
    notices.push_back({"EvictedDueTo" + evicted->reason, evicted->message});
  if (const auto* finished = reached(names::finished)) {
    notices.push_back({"Finished", finished->reason + ": " + finished->message});
    if (finished->reason == names::slice_replaced) notices.push_back({finished->reason, finished->message});
  }

  const auto* unplaced = find_condition(after.conditions, names::admitted);
  const auto* was_unplaced = find_condition(before.conditions, names::admitted);
  if (unplaced && unplaced->reason == "PendingDelayedTopologyRequests" &&
      (!was_unplaced || was_unplaced->message != unplaced->message))
    notices.push_back({"SecondPassFailed", unplaced->message, true});

  const auto* waited = find_condition(before.conditions, names::quota_reserved);
  const auto* waits = find_condition(after.conditions, names::quota_reserved);
  if (waits && !after.reserved() && !before.reserved() && (!waited || waited->message != waits->message)) {
    notices.push_back({waits->reason, waits->message, true});
  }
  return notices;
}

}  // namespace oncue
