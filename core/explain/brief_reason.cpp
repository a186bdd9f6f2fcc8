#include "core/explain/brief_reason.hpp"

#include <array>

#include "core/common/lookup.hpp"
#include "core/explain/phase.hpp"
#include "core/explain/workers.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/transition.hpp"

namespace oncue {
namespace {

std::string_view stored_word(const Workload& workload) {
  const auto* told = find_condition(workload.status.conditions, names::quota_reserved);
  return brief_reason_in(told ? told->message : "");
}

std::string_view while_waiting(const ClusterView& view, const Workload& workload) {
  if (const auto why = why_not_queued(workload)) {
    return std::visit(Visitor{[](const reason::BackingOff&) { return "Backoff"; },
                              [](const reason::AdmissionGated&) { return "Gated"; },
                              [](const reason::CheckFailed&) { return "CheckFailed"; },
                              [](const reason::AwaitingReplacementPods&) { return "PodsMissing"; },
                              [](const auto&) { return "Withdrawn"; }},
                      *why);
  }
  const auto& catalog = view.catalog;
  const auto queue = value_of(catalog.cluster_queues, Key{.name = view.cluster_queue_of(workload)});
  if (!queue) return "NoQueue";
  if (catalog.closed({workload.metadata.namespace_, workload.spec.queue_name}) ||
      queue->spec.stop_policy != StopPolicy::None)
    return "QueueStopped";
  std::string_view word;
  for (const auto& variant : view.relatives_of(workload).variants) {
    if (variant->status.reserved()) return "AdmissionCheck";
    if (variant->spec.active && (word.empty() || word == "NoFlavor" || word == "TooLarge"))
      word = stored_word(*variant);
  }
  return word.empty() ? stored_word(workload) : word;
}

}  // namespace

std::string_view brief_reason_in(std::string_view message) {
  // The first that matches counts.
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 19> words{
      {{"Promised a start", "Promised"},
       {"Expected to start", "RoomKept"},
       {"Room is kept", "RoomKept"},
       {"Waiting behind", "InLine"},
       {"Pending the preemption", "Preempting"},
       {"preemption gates", "PreemptionGated"},
       {"its earlier slice", "EarlierSlice"},
       {"Over budget", "Budget"},
       {"Waiting for its budget", "Budget"},
       {"oncue/max-per-user", "UserLimit"},
       {"oncue/max-time-limit", "TimeLimit"},
       {" is inactive", "QueueInactive"},
       {"PodsReady condition", "OthersNotReady"},
       {"namespace doesn't match", "NamespaceNotAllowed"},
       {"no room on its nodes", "QuotaOrNodes"},
       {"insufficient unused quota", "Quota"},
       {" to fit ", "Nodes"},
       {"maximum capacity", "TooLarge"},
       {"couldn't assign flavors", "NoFlavor"}}};
  const auto* found = std::ranges::find_if(
      words, [&](const auto& each) { return message.find(each.first) != std::string_view::npos; });
  return found == words.end() ? "Pending" : found->second;
}

std::string_view brief_reason(const ClusterView& view, const Workload& workload) {
  const auto& status = workload.status;
  if (is_never_dispatched(view, workload)) return "NoMultiKueueCheck";
  if (const auto place = whereabouts_of(view, workload)) {
    if (place->is_worker_lost()) return "WorkerUnreachable";
    if (place->stage == Whereabouts::Stage::Offered) return "Workers";
    if (place->stage == Whereabouts::Stage::Starting) return "Starting";
  }
  switch (phase_of(workload)) {
    case Phase::Waiting: return while_waiting(view, workload);
    case Phase::Reserved: return status.checks_passed() ? "Nodes" : "AdmissionCheck";
    case Phase::Running: {
      const auto* ready = find_condition(status.conditions, names::pods_ready);
      if (preemption_notice_in(status)) return "Preempted";
      if (!shrink_target_of(workload).empty()) return "Shrinking";
      if (const auto growth = view.growth_of(workload))
        return growth->spec.active ? "Growing" : "GrowthDeactivated";
      return ready && ready->status != "True" ? "PodsNotReady" : "";
    }
    case Phase::Stopping:
      return status.evicted() ? std::string_view(if_true(status.conditions, names::evicted)->reason)
                              : "Deleted";
    case Phase::Inactive: return "Deactivated";
    case Phase::Finished: break;
  }
  return if_true(status.conditions, names::finished)->reason;
}

}  // namespace oncue
