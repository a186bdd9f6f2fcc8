#pragma once

#include <functional>
#include <random>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/scheduling/scheduler.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {

/// A small random cluster, and a random course of events that follows from the seed and from the scheduler's
/// own decisions. So two schedulers that decide alike leave the same log.
class RandomHistory {
 public:
  using MakeScheduler = std::function<std::unique_ptr<Scheduler>(const Configuration&)>;

  RandomHistory(unsigned seed, const MakeScheduler& make_scheduler) : dice_(seed) {
    scheduler_ = make_scheduler(draw_configuration());
    add_surroundings();
    for (int index = 0; index < queues_; ++index) put_queue(index);
    for (int count = roll(3, 24); count > 0; --count) footprints_.push_back(draw_footprint());
    for (int step = 0; step < 120; ++step) {
      for (int events = one_in(4) ? roll(2, 12) : 1; events > 0; --events) make_event();
      log.push_back(fmt::format("step {}", step));
      for (const auto& decision : scheduler_->decide(now_).decisions) carry_out(decision);
    }
  }

  /// The admissions, preemptions and placements.
  std::vector<std::string> log;

 private:
  int roll(int least, int most) {
    return least + static_cast<int>(dice_() % static_cast<unsigned>(most - least + 1));
  }
  bool one_in(int count) { return roll(1, count) == 1; }
  std::string any_of(const std::vector<std::string>& options) {
    return options[static_cast<std::size_t>(roll(0, static_cast<int>(options.size()) - 1))];
  }

  template <class T>
  void put(const std::string& name, const Json& body, bool deleted = false) {
    scheduler_->observe({share(make<T>(name, body)), deleted}, now_);
  }

  Configuration draw_configuration() {
    using enum PreemptionStrategy;
    const std::vector<std::vector<PreemptionStrategy>> strategies{
        {LessThanOrEqualToFinalShare, LessThanInitialShare},
        {LessThanOrEqualToFinalShare},
        {LessThanInitialShare}};
    Configuration configuration;
    if (one_in(2)) configuration.fair_sharing = {strategies[static_cast<std::size_t>(roll(0, 2))]};
    if (one_in(3))
      configuration.admission_fair_sharing = {.usage_half_life_time = Seconds(600),
                                              .usage_sampling_interval = Seconds(60)};
    if (one_in(15)) configuration.wait_for_pods_ready = {.block_admission = true};
    return configuration;
  }

  void add_surroundings() {
    put<Namespace>("default", Json::object());
    put<Namespace>("other", Json::object());
    put<Topology>("racks", racks_and_hosts());
    put<ResourceFlavor>("plain", Json::object());
    put<ResourceFlavor>("spot", yaml("spec: {nodeTaints: [{key: spot, effect: NoSchedule}]}"));
    put<ResourceFlavor>("licence", Json::object());
    put<ResourceFlavor>("placed", placed_flavor());
    put<ResourceFlavor>("first-rack", merged(placed_flavor(), "spec: {nodeLabels: {rack: r0}}"));
    for (int node = 0; node < nodes_; ++node) put_node(node, false);
    for (int index = 1; index < 4; ++index) {
      Json spec{{"fairSharing", {{"weight", roll(1, 3)}}}};
      if (!one_in(3)) spec["parentName"] = fmt::format("cohort{}", roll(0, index - 1));
      if (one_in(3)) spec["resourceGroups"] = draw_groups(spec.contains("parentName"));
      put<Cohort>(fmt::format("cohort{}", index), {{"spec", spec}});
    }
  }

  void put_node(int node, bool deleted) {
    const auto name = fmt::format("n{}", node);
    put<Node>(name, node_in(fmt::format("r{}", node % 3), name, 4), deleted);
  }

  Json draw_group(const std::vector<std::string>& resources, const std::vector<std::string>& flavors,
                  bool limits) {
    Json group{{"coveredResources", resources}};
    for (const auto& flavor : flavors) {
      Json quotas;
      for (const auto& resource : resources) {
        const int nominal = roll(0, on_nodes_ ? 20 : 10);
        Json quota{{"name", resource}, {"nominalQuota", nominal}};
        if (limits && one_in(5)) quota["borrowingLimit"] = roll(0, 8);
        if (limits && one_in(5)) quota["lendingLimit"] = roll(0, nominal);
        quotas.push_back(quota);
      }
      group["flavors"].push_back({{"name", flavor}, {"resources", quotas}});
    }
    return group;
  }

  Json draw_groups(bool limits) {
    std::vector<std::string> flavors{on_nodes_ && !one_in(6) ? "placed" : "plain"};
    if (one_in(3)) flavors.insert(flavors.begin() + roll(0, 1), on_nodes_ ? "first-rack" : "spot");
    auto groups = Json::array({draw_group({"cpu", "memory"}, flavors, limits)});
    if (!one_in(4)) groups.push_back(draw_group({"example.com/licence"}, {"licence"}, limits));
    return groups;
  }

  Json draw_time_policy() {
    auto annotations = Json::object();
    if (!keeps_time_) return annotations;
    if (!one_in(3)) annotations["oncue/backfill"] = "Easy";
    if (one_in(3)) annotations["oncue/without-limit"] = "Wait";
    for (const auto* key : {"oncue/promise-after", "oncue/yield-after", "oncue/min-run-time",
                            "oncue/preemption-notice", "oncue/ageing-step"}) {
      if (one_in(4)) annotations[key] = fmt::format("{}s", roll(1, 100));
    }
    return annotations;
  }

  void put_queue(int index) {
    const auto name = fmt::format("q{}", index);
    Json spec{{"namespaceSelector", Json::object()}, {"fairSharing", {{"weight", roll(0, 3)}}}};
    if (!one_in(6)) spec["cohortName"] = fmt::format("cohort{}", roll(0, last_cohort_));
    spec["resourceGroups"] = draw_groups(spec.contains("cohortName"));
    if (one_in(4)) spec["queueingStrategy"] = "StrictFIFO";
    if (one_in(6)) spec["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"] = "default";
    if (one_in(2)) spec["admissionScope"]["admissionMode"] = "UsageBasedAdmissionFairSharing";
    if (one_in(3)) spec["flavorFungibility"]["whenCanPreempt"] = "MayStopSearch";
    if (one_in(3)) spec["flavorFungibility"]["whenCanBorrow"] = "TryNextFlavor";
    if (!one_in(4)) {
      auto& preemption = spec["preemption"];
      preemption["withinClusterQueue"] = any_of({"Never", "LowerPriority", "LowerOrNewerEqualPriority"});
      preemption["reclaimWithinCohort"] = any_of({"Never", "LowerPriority", "Any"});
      if (preemption["reclaimWithinCohort"] != "Never" && one_in(3))
        preemption["borrowWithinCohort"]["policy"] = "LowerPriority";
    }
    put<ClusterQueue>(name, {{"metadata", {{"annotations", draw_time_policy()}}}, {"spec", spec}});
    for (const auto* home : {"default", "other"})
      put<LocalQueue>(name, merged(leading_to(name), fmt::format("metadata: {{namespace: {}}}", home)));
  }

  Json draw_pod_set(const std::string& name) {
    Json requests{{"cpu", roll(1, 4)}};
    if (one_in(2)) requests["memory"] = roll(1, 4);
    if (one_in(6)) requests["example.com/licence"] = roll(1, 2);
    const int count = one_in(2) ? 1 : roll(2, 4);
    Json pods{{"name", name}, {"count", count}};
    auto& spec = pods["template"]["spec"];
    spec["containers"].push_back({{"name", "main"}, {"image", "any"}, {"resources", {{"limits", requests}}}});
    if (one_in(2)) spec["tolerations"].push_back({{"key", "spot"}, {"operator", "Exists"}});
    if (name == "main" && count > 1 && one_in(4)) pods["minCount"] = 1;
    if (on_nodes_ && !one_in(3)) pods["topologyRequest"][one_in(3) ? "preferred" : "required"] = "rack";
    return pods;
  }

  Ref<Footprint> draw_footprint() {
    auto pod_sets = Json::array({draw_pod_set("main")});
    if (one_in(6)) pod_sets.push_back(draw_pod_set("more"));
    return footprint_of({{"spec", {{"podSets", pod_sets}}}});
  }

  void submit() {
    const auto& footprint =
        footprints_[static_cast<std::size_t>(roll(1, static_cast<int>(footprints_.size())) - 1)];
    const auto queue = fmt::format("q{}", roll(0, queues_ - 1));
    ++arrivals_;
    auto pending =
        pending_workload(fmt::format("w{}", arrivals_), queue, footprint, {roll(0, 3), now_, arrivals_});
    if (one_in(4)) pending.ticket.key.namespace_ = pending.local_queue.namespace_ = "other";
    pending.waiting_since = now_;
    if (keeps_time_ && !one_in(4)) pending.limit.left = Seconds(60 * roll(1, 6));
    submitted_[pending.ticket.key] = pending;
    tell(pending.ticket.key, pending);
  }

  void tell(const Key& key, const WorkloadState& state) {
    scheduler_->update(key, states_[key] = state);
    if (std::holds_alternative<std::monostate>(state)) states_.erase(key);
  }

  /// Of the workloads that hold quota, those that are evicted or those that are not.
  std::optional<ReservingWorkload> any_reserving(bool evicting) {
    std::vector<const ReservingWorkload*> found;
    for (const auto& [key, state] : states_) {
      const auto* reserving = std::get_if<ReservingWorkload>(&state);
      if (reserving && reserving->evicting == evicting) found.push_back(reserving);
    }
    return found.empty() ? std::nullopt : std::optional(*found[dice_() % found.size()]);
  }

  void toggle_pod() {
    const int number = roll(0, 3);
    Pod pod{{.name = fmt::format("p{}", number), .namespace_ = "default"}};
    pod.spec.node_name = fmt::format("n{}", number * 5 % nodes_);
    pod.spec.containers.emplace_back().resources.requests["cpu"] = Quantity::of(number + 1);
    scheduler_->observe({share(pod), one_in(2)}, now_);
  }

  /// A scheduler that tries more workloads also sets more timers, each of which requeues one queue, and so can
  /// change which queue goes first. A new label on the namespaces requeues them all alike.
  void pass_time() {
    now_ += Seconds(roll(1, 90));
    if (!keeps_time_) return;
    for (const auto* name : {"default", "other"})
      put<Namespace>(
          name, {{"metadata", {{"labels", {{"second", std::to_string(now_.time_since_epoch().count())}}}}}});
  }

  void make_event() {
    const int kind = roll(0, 99);
    if (kind < 40) return submit();
    if (kind < 58) {
      if (const auto running = any_reserving(false)) tell(running->ticket.key, {});
    } else if (kind < 76) {
      const auto victim = any_reserving(true);
      if (!victim) return;
      auto& pending = submitted_.at(victim->ticket.key);
      ++pending.ticket.revision;
      pending.waiting_since = now_;
      pending.preempted_by = victim->preempted_by;
      tell(pending.ticket.key, pending);
    } else if (kind < 81) {
      auto running = any_reserving(false);
      if (!running) return;
      running->admitted = running->pods_ready = running->checks_passed = true;
      tell(running->ticket.key, *running);
    } else if (kind < 84 && !states_.empty()) {
      tell(Key(std::next(states_.begin(), roll(1, static_cast<int>(states_.size())) - 1)->first), {});
    } else if (kind < 93) {
      toggle_pod();
    } else if (kind < 98) {
      pass_time();
    } else if (kind == 98) {
      const int node = roll(0, nodes_ - 1);
      put_node(node, one_in(2));
    } else {
      put_queue(roll(0, queues_ - 1));
    }
  }

  void carry_out(const Decision& decision) {
    const auto& key = ticket_of(decision).key;
    auto& state = states_.at(key);
    if (!apply_decision(decision, state)) return;
    const auto& reserving = std::get<ReservingWorkload>(state);
    auto line = fmt::format("{} {} {}", reserving.evicting ? "evict" : "run", key.name, reserving.preempted_by);
    for (const auto& pods : reserving.admission.pod_set_assignments) {
      line += fmt::format(" {} in {}", pods.count.value_or(0), value_of(pods.flavors, "cpu"));
      if (pods.topology_assignment) line += " on " + spelled(expand(*pods.topology_assignment));
    }
    log.push_back(std::move(line));
  }

  std::mt19937 dice_;
  bool on_nodes_ = one_in(2);
  bool keeps_time_ = one_in(3);
  int nodes_ = roll(3, 12);
  int queues_ = roll(1, 7);
  int last_cohort_ = roll(0, 3);
  Time now_{Seconds(1000)};
  std::unique_ptr<Scheduler> scheduler_;
  std::vector<Ref<Footprint>> footprints_;
  std::map<Key, PendingWorkload> submitted_;
  std::map<Key, WorkloadState> states_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace oncue::test
