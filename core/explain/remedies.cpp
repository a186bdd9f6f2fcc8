#include "core/explain/remedies.hpp"

#include <numeric>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/node_facts.hpp"
#include "core/explain/phrases.hpp"
#include "core/model/guard_rails.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

/// One quota that could be raised, in steps of `unit`.
struct QuotaIncrease {
  std::string flavor;
  const ResourceFit* room = nullptr;
  Quantity unit;
  std::int64_t steps = 0;

  std::int64_t steps_short() const {
    return static_cast<std::int64_t>(room->shortfall().rounded_up_to(unit).billionths() / unit.billionths());
  }
};

class Search {
 public:
  Search(const ClusterView& view, const WorkloadStates& states, const Key& key, Time now)
      : view_(view),
        states_(states),
        key_(key),
        workload_(*view.workloads.at(key).workload),
        queue_(value_of(view.catalog.cluster_queues, Key{.name = view.cluster_queue_of(workload_)})),
        running_(view.grows_from(workload_)),
        now_(now) {}

  void try_unblocking() {
    auto remedy = unblocking(view_, key_);
    if (!remedy.objects.empty() && works(remedy)) found.push_back(std::move(remedy));
  }

  void try_more_quota(const std::vector<FlavorOutlook>& outlooks, bool by_borrowing) {
    auto dials = dials_for(outlooks);
    const auto binds = [&](const QuotaIncrease& dial) {
      return dial.room->by_borrowing_limit && dial.room->bound_by.kind == ClusterQueue::kind &&
             !dial.room->shortfall().is_zero();
    };
    if (by_borrowing) std::erase_if(dials, std::not_fn(binds));
    if (dials.empty()) return;
    // More can work less well, since it may let in a larger workload that is ahead.
    auto exact = dials;
    for (auto& dial : exact) dial.steps = dial.steps_short();
    if (works(with_quota(exact, by_borrowing))) {
      dials = std::move(exact);
    } else if (!works(with_quota(dials, by_borrowing))) {
      return;
    }
    for (auto& dial : dials) {
      dial.steps = least_that(dial.steps_short(), dial.steps, [&](std::int64_t steps) {
        dial.steps = steps;
        return works(with_quota(dials, by_borrowing));
      });
    }
    if (std::ranges::all_of(dials, [&](const QuotaIncrease& dial) { return has_nodes_for(dial); }))
      found.push_back(with_quota(dials, by_borrowing));
  }

  void try_shorter_limit() {
    if (running_) return;
    const auto limit = workload_.spec.maximum_execution_time_seconds.value_or(0);
    const auto shortest = workload_.status.accumulated_past_execution_time_seconds.value_or(0) / 60 + 1;
    const auto longest = (limit - 1) / 60;
    const auto cut_by = [&](std::int64_t minutes) {
      auto briefer = workload_;
      briefer.spec.maximum_execution_time_seconds = static_cast<std::int32_t>((longest - minutes) * 60);
      auto text = fmt::format("shorten its time limit from {} to {} seconds", limit,
                              *briefer.spec.maximum_execution_time_seconds);
      return Remedy{std::move(text), {share(std::move(briefer))}};
    };
    if (const auto most = longest - shortest; most >= 0 && works(cut_by(most)))
      found.push_back(
          cut_by(least_that(0, most, [&](std::int64_t minutes) { return works(cut_by(minutes)); })));
  }

  /// Each gets the whole hours that let this workload fit after all that is spent and committed.
  void try_larger_budgets(const std::vector<BudgetShortfall>& shortfalls) {
    std::map<std::string, Budget> larger;
    std::vector<std::string> steps;
    for (const auto& [budget, resource, needed, remaining] : shortfalls) {
      const auto taken = taken_in(*budget, resource, now_);
      const auto hour = as_seconds(Quantity::of(1));
      auto& hours = larger.try_emplace(budget->metadata.name, *budget).first->second.spec.hours.at(resource);
      const auto before = std::exchange(hours, (taken + std::max(needed, hour)).rounded_up_to(hour) / 3600);
      steps.push_back(fmt::format("the hours of {} in Budget {} from {} to {}", resource, budget->metadata.name,
                                  before.text(), hours.text()));
    }
    Remedy remedy{"raise " + joined(steps, ", and ")};
    for (auto& [name, budget] : larger) remedy.objects.emplace_back(share(std::move(budget)));
    if (works(remedy)) found.push_back(std::move(remedy));
  }

  /// Only for a Job that shows that its Pods need not all run at once. Any other job may be a gang.
  void try_fewer_pods() {
    const auto job = value_of(view_.jobs, job_of(workload_).value_or(Key{}));
    if (!job || job->spec.completions <= job->spec.parallelism || !workload_.status.reclaimable_pods.empty())
      return;
    const auto& pod_set = workload_.spec.pod_sets.front();
    // Partial admission already takes as many as fit, and its user has named the least that are of use.
    const auto most = pod_set.count - 1 - (running_ ? running_->spec.pod_sets.front().count : 0);
    if (pod_set.min_count || most < 1) return;
    const auto with_fewer = [&](std::int64_t cut) {
      auto smaller = workload_;
      const auto count = pod_set.count - static_cast<std::int32_t>(cut);
      smaller.spec.pod_sets = {
          {pod_set.name, count, std::nullopt, pod_set.template_, pod_set.topology_request}};
      return Remedy{fmt::format("lower its parallelism from {} to {}", pod_set.count, count),
                    {share(std::move(smaller))}};
    };
    if (works(with_fewer(most)))
      found.push_back(
          with_fewer(least_that(1, most, [&](std::int64_t cut) { return works(with_fewer(cut)); })));
  }

  void try_higher_priority() {
    const auto& source = workload_.spec.priority_class_ref;
    if (running_ && (!source || source->kind != WorkloadPriorityClass::kind)) return;
    const auto allowed = allowed_priority_classes(view_.catalog.lineage(queue_->metadata.name));
    auto classes = view_.all<WorkloadPriorityClass>();
    std::erase_if(classes, [&](const Ref<WorkloadPriorityClass>& each) {
      return each->value <= workload_.spec.priority.value_or(0) ||
             (!allowed.empty() && !contains(allowed, each->metadata.name));
    });
    std::ranges::stable_sort(classes, {}, [](const auto& each) { return each->value; });
    const auto in_class = [&](std::int64_t index) {
      const auto& chosen = *classes[static_cast<std::size_t>(index)];
      auto urgent = workload_;
      urgent.spec.priority = chosen.value;
      urgent.spec.priority_class_ref = {names::kueue_group, std::string(WorkloadPriorityClass::kind),
                                        chosen.metadata.name};
      return Remedy{fmt::format("raise its priority from {} to {}, with the label {}={}",
                                workload_.spec.priority.value_or(0), chosen.value, names::priority_class_label,
                                chosen.metadata.name),
                    {share(std::move(urgent))}};
    };
    if (const auto top = std::ssize(classes) - 1; top >= 0 && works(in_class(top)))
      found.push_back(in_class(least_that(0, top, [&](std::int64_t index) { return works(in_class(index)); })));
  }

  /// A taint on Nodes that are in service is for the job to tolerate, and not for an operator to remove.
  void try_tolerating(const std::vector<Outage>& outages) {
    std::vector<std::string> keys;
    for (const auto& outage : outages) {
      for (const auto& taint : outage.taints) {
        if (outage.node->takes_pods() && !contains(keys, taint.key)) keys.push_back(taint.key);
      }
    }
    const auto tolerating = [&](const std::vector<std::string>& some) {
      auto tolerant = workload_;
      auto pod_sets = tolerant.spec.pod_sets.list();
      for (auto& pod_set : pod_sets) {
        for (const auto& key : some) pod_set.template_.spec.tolerations.push_back({key, "Exists"});
      }
      tolerant.spec.pod_sets = std::move(pod_sets);
      return Remedy{"give its pods a toleration for the taint " + listed_with_and(some),
                    {share(std::move(tolerant))}};
    };
    keys = fewest_of(keys, [&](const std::vector<std::string>& some) { return works(tolerating(some)); });
    if (!keys.empty()) found.push_back(tolerating(keys));
  }

  void try_restoring_nodes() {
    const auto* pending = std::get_if<PendingWorkload>(&states_.at(key_));
    if (!pending) return;
    const auto restoring = [](const std::vector<Outage>& outages) {
      Remedy remedy{how_to_end(outages)};
      for (const auto& outage : outages) remedy.objects.emplace_back(outage.restored());
      return remedy;
    };
    auto outages = outages_for(view_, queue_->metadata.name, *pending->footprint);
    if (!running_) try_tolerating(outages);
    std::erase_if(outages, [](const Outage& each) { return each.is_lasting; });
    const auto needed =
        fewest_of(outages, [&](const std::vector<Outage>& some) { return works(restoring(some)); });
    if (!needed.empty()) found.push_back(restoring(needed));
  }

  /// Tries ending the smallest workload that would be enough alone, and else as few of the largest as possible.
  void try_ending(const Lacks& lacks) {
    constexpr std::size_t most_named = 5;
    for (const auto& key : enough_alone(lacks.flavors, most_named)) {
      if (!is_own(key) && works({.ended = {key}})) return found.push_back({.ended = {key}});
    }
    auto holders = lacks.held_by_user;
    holders.resize(std::min(holders.size(), most_named));
    for (const auto& dial : dials_for(lacks.flavors)) {
      for (const auto& holder : dial.room->holders) {
        if (holders.size() < most_named && !contains(holders, holder.workload))
          holders.push_back(holder.workload);
      }
    }
    std::erase_if(holders, [&](const Key& key) { return is_own(key); });
    holders = fewest_of(holders, [&](const std::vector<Key>& some) { return works({.ended = some}); });
    if (!holders.empty()) found.push_back({.ended = std::move(holders)});
  }

  std::vector<Remedy> found;

 private:
  bool is_own(const Key& holder) const { return running_ && running_->metadata.key() == holder; }

  bool works(const Remedy& remedy) const {
    Trial trial(view_, states_, now_);
    trial.change(remedy.objects, remedy.ended);
    return trial.holds_quota(key_);
  }

  /// The holders of at least the shortfall of some resource, the smallest first.
  std::vector<Key> enough_alone(const std::vector<FlavorOutlook>& outlooks, std::size_t most) const {
    std::vector<Key> keys;
    for (const auto& dial : dials_for(outlooks)) {
      const auto& holders = dial.room->holders;
      for (auto index = holders.size(); index-- > 0 && keys.size() < most;) {
        if (holders[index].amount >= dial.room->shortfall() && !contains(keys, holders[index].workload))
          keys.push_back(holders[index].workload);
      }
    }
    return keys;
  }

  /// Whether the flavor's Nodes could run the workload beside what is admitted. More quota would otherwise only
  /// leave its Pods pending. True if that cannot be told, as when an autoscaler is asked for Nodes.
  bool has_nodes_for(const QuotaIncrease& dial) const {
    const auto flavor = value_of(view_.catalog.flavors, Key{.name = dial.flavor});
    if (dial.steps == 0 || !flavor || !queue_->spec.admission_checks_strategy.admission_checks.empty())
      return true;
    const auto& resource = dial.room->resource;
    Quantity capacity;
    for (const auto& node : nodes_of(view_, *flavor)) capacity += value_of(node->status.allocatable, resource);
    auto needed = dial.room->requested;
    for (const auto& [key, listed] : view_.workloads) {
      const auto& status = listed.workload->status;
      if (status.reserved() && !status.finished() && !status.evicted())
        needed += value_of(amounts_of(*status.admission), FlavorResource{dial.flavor, resource});
    }
    return capacity.is_zero() || needed <= capacity;
  }

  /// The quotas of the flavor with the smallest shortfall in each resource group. Each starts out raised by the
  /// shortfall, and by the request once more for a workload ahead. A raise that must first admit a long line is
  /// no advice.
  std::vector<QuotaIncrease> dials_for(const std::vector<FlavorOutlook>& outlooks) const {
    const auto lack_of = [](const FlavorOutlook& outlook) {
      double lack = 0;
      for (const auto& room : outlook.rooms)
        lack += room.shortfall().approximate() / room.requested.approximate();
      return lack;
    };
    std::map<std::size_t, const FlavorOutlook*> nearest;
    for (const auto& outlook : outlooks) {
      if (!outlook.mismatch.empty()) continue;
      auto& best = nearest[outlook.group];
      if (!best || lack_of(outlook) < lack_of(*best)) best = &outlook;
    }
    std::vector<QuotaIncrease> dials;
    for (const auto& [group, outlook] : nearest) {
      for (const auto& room : outlook->rooms) dials.push_back(dial_for(outlook->flavor, room));
    }
    return dials;
  }

  QuotaIncrease dial_for(const std::string& flavor, const ResourceFit& room) const {
    constexpr Quantity::Billionths most_steps = Quantity::Billionths{1} << 40U;
    Quantity::Billionths unit = 0;
    const auto total = room.requested + room.shortfall();
    const auto count = [&](Quantity amount) {
      for (auto other = amount.billionths(); other != 0;) other = std::exchange(unit, other) % other;
    };
    count(room.requested);
    count(room.shortfall());
    for (const auto& [key, state] : states_) {
      if (const auto* reserving = std::get_if<ReservingWorkload>(&state))
        count(value_of(total_usage(reserving->admission), room.resource));
      const auto* pending = std::get_if<PendingWorkload>(&state);
      for (const auto& pods : pending ? pending->footprint->pod_sets() : std::vector<PodSetFootprint>{})
        count((room.resource == "pods" ? Quantity::of(1) : value_of(pods.per_pod, room.resource)) * pods.count);
    }
    unit = std::max(unit, total.billionths() / most_steps);
    return {flavor, &room, Quantity::of_billionths(unit), static_cast<std::int64_t>(total.billionths() / unit)};
  }

  Remedy with_quota(const std::vector<QuotaIncrease>& dials, bool by_borrowing) const {
    auto richer = *queue_;
    std::vector<std::string> steps;
    for (const auto& dial : dials) {
      for (auto& group : richer.spec.resource_groups) {
        auto* flavor = named(group.flavors, dial.flavor);
        auto* quota = flavor && dial.steps > 0 ? named(flavor->resources, dial.room->resource) : nullptr;
        if (!quota) continue;
        auto& amount = by_borrowing ? *quota->borrowing_limit : quota->nominal_quota;
        const auto before = std::exchange(amount, amount + dial.unit * dial.steps);
        steps.push_back(fmt::format("{} in flavor {} from {} to {}", quota->name, dial.flavor, before.text(),
                                    amount.text()));
      }
    }
    return {
        fmt::format("raise the {} of ClusterQueue {} for {}", by_borrowing ? "borrowingLimit" : "nominalQuota",
                    queue_->metadata.name, joined(steps, ", and for ")),
        {share(std::move(richer))}};
  }

  const ClusterView& view_;
  const WorkloadStates& states_;
  const Key& key_;
  const Workload& workload_;
  Ref<ClusterQueue> queue_;
  /// Set if the job runs, and waits to grow. Few of its fields can be edited then.
  Ref<Workload> running_;
  Time now_;
};

}  // namespace

Remedy unblocking(const ClusterView& view, const Key& key) {
  const auto& workload = *view.workloads.at(key).workload;
  Remedy remedy;
  std::vector<std::string> steps;
  auto freed = workload;
  // A copy is deactivated by its manager or by its lease, and its job may by now run elsewhere.
  if (!is_copy(workload.metadata) && !std::exchange(freed.spec.active, true))
    steps.push_back("set spec.active to true in its Workload" +
                    (view.grows_from(workload) ? " " + key.name : ""));
  if (freed.metadata.annotations.erase(names::gated_by_annotation) > 0)
    steps.push_back(fmt::format("remove its annotation {}", names::gated_by_annotation));
  if (!steps.empty()) remedy.objects.emplace_back(share(std::move(freed)));
  const auto resume = [&]<class T>(const Ref<T>& queue) {
    if (!queue || queue->spec.stop_policy == StopPolicy::None) return;
    auto resumed = *queue;
    resumed.spec.stop_policy = StopPolicy::None;
    remedy.objects.emplace_back(share(std::move(resumed)));
    steps.push_back(fmt::format("set stopPolicy to None in {} {}", T::kind, queue->metadata.key().text()));
  };
  resume(value_of(view.catalog.local_queues, Key{key.namespace_, workload.spec.queue_name}));
  resume(value_of(view.catalog.cluster_queues, Key{.name = view.cluster_queue_of(workload)}));
  remedy.text = joined(steps, ", and ");
  return remedy;
}

std::vector<Remedy> find_remedies(const ClusterView& view, const WorkloadStates& states, const Key& workload,
                                  const Lacks& lacks, Time now) {
  Search search(view, states, workload, now);
  search.try_unblocking();
  if (search.found.empty() && !lacks.flavors.empty()) {
    search.try_restoring_nodes();
    if (!lacks.budgets.empty()) {
      search.try_shorter_limit();
      search.try_larger_budgets(lacks.budgets);
    }
    search.try_more_quota(lacks.flavors, true);
    search.try_more_quota(lacks.flavors, false);
    search.try_fewer_pods();
    search.try_higher_priority();
    search.try_ending(lacks);
  }
  return std::move(search.found);
}

}  // namespace oncue
