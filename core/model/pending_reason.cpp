#include "core/model/pending_reason.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue::reason {
namespace {

constexpr std::string_view behind_prefix = "Waiting behind";
constexpr std::string_view assured_prefix = "Promised a start by ";
constexpr std::string_view estimated_prefix = "Expected to start by ";
constexpr std::string_view awaited_mark = ": it waits for workload ";
constexpr std::string_view protection_mark = ", which cannot be preempted before ";
constexpr std::string_view timeless_promise_prefix = "Room is kept for it, but no start can be promised";

// The words for each FlavorProblem. Clients written for Kueue match on several of these phrases.

std::string words(const ResourceNotCovered& it) {
  return fmt::format("resource {} unavailable in ClusterQueue", it.resource);
}

std::string words(const ExceedsCapacity& it) {
  return fmt::format("insufficient quota for {} in flavor {}, request ({}) > maximum capacity ({})",
                     it.resource, it.flavor, it.requested.text(), it.capacity.text());
}

std::string words(const QuotaInUse& it) {
  return fmt::format("insufficient unused quota for {} in flavor {}, {} more needed", it.resource, it.flavor,
                     it.missing.text());
}

std::string words(const UntoleratedTaint& it) {
  return fmt::format("untolerated taint {}={}:{} in flavor {}", it.key, it.value, it.effect, it.flavor);
}

std::string words(const AffinityMismatch& it) {
  return fmt::format("flavor {} doesn't match node affinity{}{}", it.flavor,
                     it.together_with.empty() ? "" : " together with flavor ", it.together_with);
}

std::string words(const LabelConflict& it) {
  return fmt::format("flavors {} and {} differ in the node label {}", it.other_flavor, it.flavor, it.label);
}

std::string words(const FlavorBeingReplaced& it) {
  return fmt::format("flavor {} is being replaced", it.flavor);
}

std::string words(const FlavorLacksTopology& it) {
  return fmt::format("flavor {} does not support TopologyAwareScheduling", it.flavor);
}

std::string words(const FlavorNeedsTopologyRequest& it) {
  return fmt::format("flavor {} supports only TopologyAwareScheduling, and the pods ask for no topology",
                     it.flavor);
}

std::string words(NoFlavorWithTopology /*it*/) {
  return "it asks for a topology, but requests nothing of a flavor that has one";
}

std::string words(SeveralFlavorsWithTopology /*it*/) {
  return "its resources lie in more than one flavor with a topology";
}

std::string words(const NoSuchLevel& it) {
  return fmt::format("the topology of flavor {} has no level {}", it.flavor, it.level);
}

std::string words(const SliceLevelTooHigh& it) {
  return fmt::format("in flavor {}, the slices' level {} is not below what holds them", it.flavor, it.level);
}

std::string words(const NotEnoughNodes& it) {
  auto text = it.pods_that_fit
                  ? fmt::format("topology \"{}\" allows to fit only {} out of {} pod(s)", it.topology,
                                *it.pods_that_fit, it.pods)
                  : fmt::format("topology \"{}\" doesn't allow to fit {} pod(s)", it.topology, it.pods);
  if (it.with_leader) text += " with their leader";
  if (it.slice_size > 1) text += fmt::format(" in slices of {}", it.slice_size);
  if (!it.required_level.empty()) text += " in one " + it.required_level;
  return text + " in flavor " + it.flavor;
}

std::string words(const FlavorFull& it) {
  auto text =
      fmt::format("insufficient unused quota for {} in flavor {}", joined(it.resources, " or "), it.flavor);
  if (it.pods_to_place == 0) return text;
  return text + fmt::format(" (or no room on its nodes for {} pod(s){}{})", it.pods_to_place,
                            it.required_level.empty() ? "" : " in one ", it.required_level);
}

std::string words(const QuotaPromised& it) {
  return fmt::format("the unused quota for {} in flavor {} is kept for another workload", it.resource,
                     it.flavor);
}

std::string words(const OverBudget& it) {
  const auto budget =
      fmt::format("Budget {}{}", it.budget, it.flavor.empty() ? "" : " for flavor " + it.flavor);
  if (it.why == OverBudget::Why::NotCounted) return fmt::format("what is spent of {} is being counted", budget);
  if (it.why == OverBudget::Why::TooLarge)
    return fmt::format(
        "it needs more hours of {} than the whole of {}{}", it.resource, budget,
        it.may_run || !it.flavor.empty() ? "" : "; shorten its time limit, or ask for a larger budget");
  return fmt::format("{} has too few hours of {} left for it, and {} at {}", budget, it.resource,
                     it.renews ? "renews" : "ends", format_time(it.period_end));
}

std::string words(const FlavorNotAllowed& it) {
  return it.runs_in.empty() ? fmt::format("flavor {} is not among the workload's allowed flavors", it.flavor)
                            : fmt::format("it cannot grow into flavor {}, because it was admitted to {}",
                                          it.flavor, it.runs_in);
}
std::string words(const FlavorAlreadyTried& it) { return "no room on the nodes of flavor " + it.flavor; }

// The condition for each PendingReason.

ConditionState pending(std::string message) { return {false, "Pending", std::move(message)}; }
ConditionState inadmissible(std::string message) { return {false, "Inadmissible", std::move(message)}; }

std::string listed(const std::vector<FlavorProblem>& problems) {
  std::string text;
  for (const auto& problem : problems) text.append(text.empty() ? "" : ", ").append(describe(problem));
  return text;
}

ConditionState condition(const NoFlavorFits& it) {
  std::string text;
  for (const auto& [pod_set, problems] : it.pod_sets) {
    text.append(text.empty() ? "" : "; ").append("couldn't assign flavors to pod set ").append(pod_set);
    text.append(problems.empty() ? "" : ": ").append(listed(problems));
  }
  return pending(std::move(text));
}

ConditionState condition(const AwaitingRoom& it) {
  std::string text = "couldn't assign flavors ";
  const std::string* last = nullptr;
  for (const auto& [pod_set, problems] : it.needs) {
    if (last) text += "; or ";
    if (!last || *last != pod_set) text += fmt::format("to pod set {}: ", pod_set);
    text += listed(problems);
    last = &pod_set;
  }
  if (it.or_maintenance) text += "; or it would not end before the Nodes' maintenance";
  if (it.or_promised) text += "; or it could delay a workload that room is kept for";
  return pending(it.or_its_turn ? text + "; or other workloads go first" : text);
}

std::string words(const StartPromise& it) {
  const auto awaited = it.awaited ? fmt::format("{}{}", awaited_mark, it.awaited->text()) : "";
  if (it.start == never)
    return fmt::format("{}{}{}", timeless_promise_prefix, awaited,
                       it.awaited ? ", which has no known end" : "");
  return fmt::format(
      "{}{}{}{}{}", it.kind == StartPromise::Kind::Assured ? assured_prefix : estimated_prefix,
      format_time(it.start),
      it.kind == StartPromise::Kind::Borrowing ? ", unless the owners of the quota that it borrows need it"
                                               : "",
      awaited,
      it.protected_until ? fmt::format("{}{}", protection_mark, format_time(*it.protected_until)) : "");
}

ConditionState condition(const StartPromise& it) {
  return pending(it.room.needs.empty() ? words(it) : words(it) + "; " + condition(it.room).message);
}
ConditionState condition(const WouldDelay& it) {
  return pending(
      fmt::format("It could start now, but might delay workload {}. To pass that, it needs a time limit{}",
                  it.head.text(), it.by == never ? "" : " that ends by " + format_time(it.by)));
}
ConditionState condition(AwaitingMaintenance /*it*/) {
  return pending("It fits only on Nodes with planned maintenance, and has no time limit that ends before that");
}
ConditionState condition(const TimeLimitTooLong& it) {
  return inadmissible(fmt::format(
      "Its time limit of {} seconds is above the ClusterQueue's oncue/max-time-limit; lower it to {} or less",
      it.seconds, std::chrono::floor<Seconds>(it.most).count()));
}

ConditionState condition(const OverBudget& it) {
  return pending(
      fmt::format("{}: {}{}", it.why == OverBudget::Why::NotCounted ? "Waiting for its budget" : "Over budget",
                  words(it), it.may_run ? ". It may start on free quota, but preempts nothing" : ""));
}

ConditionState condition(const OverUserLimit& it) {
  return pending(fmt::format(
      "User {} may hold at most {} of {} in this ClusterQueue (oncue/max-per-user), and {}", it.user,
      it.most.text(), it.resource,
      it.too_large ? "this workload alone asks for more" : "their other workloads hold that or come first"));
}

ConditionState condition(const Behind& it) {
  return pending(fmt::format("{} {} in ClusterQueue {}", behind_prefix,
                             it.head ? "workload " + it.head->text() : "other workloads", it.cluster_queue));
}

ConditionState condition(OtherQueueFirst /*it*/) {
  return pending("The quota is kept for a workload of another ClusterQueue that goes first");
}

ConditionState condition(AwaitingVictims /*it*/) {
  return pending("Pending the preemption of other workloads, whose quota is held for it");
}

ConditionState condition(AwaitingPodsReady /*it*/) {
  return {false, "Waiting", "waiting for all admitted workloads to be in PodsReady condition"};
}

ConditionState condition(PreemptionGated /*it*/) {
  return pending("Workload requires preemption, but it's gated: one of its preemption gates is closed");
}

ConditionState condition(AwaitingPredecessor /*it*/) {
  return pending("Waiting for its earlier slice, which is being stopped or shrunk");
}

ConditionState condition(AwaitingVariants /*it*/) {
  return pending("Waiting for one of its variants to be admitted. Each says why it waits for its flavor");
}

ConditionState condition(VariantNotNeeded /*it*/) {
  return pending("This variant is not needed: its parent cannot start now, or has a flavor that it keeps");
}

ConditionState condition(const AwaitingNodes& it) {
  return {false, "PendingDelayedTopologyRequests", "Waiting for nodes: " + describe(it.problem)};
}

ConditionState condition(NamespaceNotSelected /*it*/) {
  return pending("workload namespace doesn't match ClusterQueue selector");
}

ConditionState condition(NoQueueName /*it*/) {
  return inadmissible("The workload names no LocalQueue; set spec.queueName");
}

ConditionState condition(const LocalQueueMissing& it) {
  return inadmissible(fmt::format("LocalQueue {} doesn't exist", it.name));
}

ConditionState condition(const LocalQueueStopped& it) {
  return inadmissible(fmt::format("LocalQueue {} is stopped", it.name));
}

ConditionState condition(const ClusterQueueMissing& it) {
  return inadmissible(fmt::format("ClusterQueue {} doesn't exist", it.name));
}

ConditionState condition(const ClusterQueueInactive& it) {
  return inadmissible(fmt::format("ClusterQueue {} is inactive. {}", it.name, as_active_condition(it).message));
}

ConditionState condition(const CohortCycle& it) {
  return inadmissible(fmt::format("Cohorts form a cycle: {} -> {}; change a parentName",
                                  joined(it.cohorts, " -> "), it.cohorts.front()));
}

ConditionState condition(const SchedulerFailed& it) {
  return inadmissible("The scheduler failed on this workload, and leaves it out until it changes: " + it.error);
}

ConditionState condition(BeingDeleted /*it*/) { return pending("The workload is being deleted"); }

ConditionState condition(Deactivated /*it*/) {
  return pending("The workload is deactivated; set spec.active to queue it again");
}

ConditionState condition(const AdmissionGated& it) {
  return {false, "AdmissionGated", "Admission is gated by: " + it.gates};
}

ConditionState condition(AwaitingReplacementPods /*it*/) {
  return pending("Waiting for replacement Pods; create them, or delete the Workload");
}

ConditionState condition(const BackingOff& it) { return pending("Backing off until " + format_time(it.until)); }
ConditionState condition(CheckFailed /*it*/) { return pending("An admission check has failed"); }
ConditionState condition(const InvalidRequests& it) { return inadmissible(it.error); }

ConditionState condition(const StatusRefused& it) {
  return inadmissible("The API server refuses to store its status: " + it.error);
}

}  // namespace
}  // namespace oncue::reason

namespace oncue {

std::string describe(const PendingReason& why) { return as_condition(why).message; }

std::string describe(const FlavorProblem& problem) {
  return std::visit([](const auto& each) { return reason::words(each); }, problem);
}

ConditionState as_condition(const PendingReason& why) {
  return std::visit([](const auto& each) { return reason::condition(each); }, why);
}

ConditionState as_active_condition(const reason::ClusterQueueInactive& inactive) {
  using enum reason::ClusterQueueInactive::Why;
  const auto because = [](const char* code, const std::string& text) {
    return ConditionState{false, code, "Can't admit new workloads: " + text};
  };
  switch (inactive.why) {
    case Terminating: return because("Terminating", "it is being deleted");
    case Stopped: return because("Stopped", "it is stopped");
    case FlavorNotFound: return because("FlavorNotFound", "missing ResourceFlavor " + inactive.object);
    case AdmissionCheckNotFound:
      return because("AdmissionCheckNotFound", "missing AdmissionCheck " + inactive.object);
    case AdmissionCheckInactive:
      return because("AdmissionCheckInactive", "inactive AdmissionCheck " + inactive.object);
    case SeveralMultiKueueChecks:
      return because("MultipleMultiKueueAdmissionChecks",
                     "it may have only one MultiKueue check; remove " + inactive.object);
    case MultiKueueCheckPerFlavor:
      return because(
          "MultiKueueAdmissionCheckAppliedPerFlavor",
          fmt::format("MultiKueue check {} must apply to every flavor; remove its onFlavors", inactive.object));
    case MultiKueueWithProvisioning:
      return because("MultiKueueWithProvisioningRequest",
                     fmt::format("it has a MultiKueue check, so provisioning check {} belongs on the workers",
                                 inactive.object));
    case TopologyNotFound: break;
  }
  return because("TopologyNotFound",
                 fmt::format("missing Topology {} of flavor {}", inactive.object, inactive.flavor));
}

std::optional<reason::StartPromise> promise_in(const Condition& quota_reserved) {
  using Kind = reason::StartPromise::Kind;
  const std::string_view message = quota_reserved.message;
  const auto word_after = [&](std::string_view mark) {
    const auto at = message.find(mark);
    const auto rest = at == std::string_view::npos ? "" : message.substr(at + mark.size());
    return rest.substr(0, std::min(rest.find_first_of(",;"), rest.find(": ")));
  };
  const bool assured = message.starts_with(reason::assured_prefix);
  std::optional<Time> start;
  if (message.starts_with(reason::timeless_promise_prefix)) start = never;
  if (assured || message.starts_with(reason::estimated_prefix))
    start = parse_time(word_after(assured ? reason::assured_prefix : reason::estimated_prefix));
  if (!start) return std::nullopt;
  reason::StartPromise promise{assured ? Kind::Assured : Kind::Expected, *start};
  if (const auto awaited = word_after(reason::awaited_mark); !awaited.empty())
    promise.awaited = {std::string(awaited.substr(0, awaited.find('/'))),
                       std::string(awaited.substr(awaited.find('/') + 1))};
  promise.protected_until = parse_time(word_after(reason::protection_mark));
  return promise;
}

bool shows_behind(const Condition& quota_reserved) {
  return quota_reserved.message.starts_with(reason::behind_prefix);
}

}  // namespace oncue
