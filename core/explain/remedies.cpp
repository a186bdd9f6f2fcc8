#include "core/explain/remedies.hpp"

#include <numeric>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

/// The smallest number up to `most` for which `works` is true. `works(most)` must hold. Tries `guess` first.
template <class Works>
std::int64_t least_that(std::int64_t guess, std::int64_t most, Works works) {
  std::int64_t fails = -1;
  for (int tries = 0; most - fails > 1; ++tries) {
    const auto number = tries < 2 ? guess - tries : fails + (most - fails) / 2;
    if (number <= fails || number >= most) continue;
    if (works(number)) {
      most = number;
    } else {
      fails = number;
    }
  }
  return most;
}

/// One quota that could be raised, in steps of `unit`.
struct QuotaIncrease {
  std::string flavor;
  const ResourceFit* room = nullptr;
  Quantity unit;
  std::int64_t steps = 0;
};

class Search {
 public:
  Search(const ClusterView& view, const WorkloadStates& states, const Key& key, Time now)
      : view_(view),
        states_(states),
        key_(key),
        workload_(*view.workloads.at(key).workload),
        queue_(value_of(view.catalog.cluster_queues, Key{.name = view.cluster_queue_of(workload_)})),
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
    if (dials.empty() || !works(with_quota(dials, by_borrowing))) return;
    for (auto& dial : dials) {
      const auto short_by =
          dial.room->shortfall().rounded_up_to(dial.unit).billionths() / dial.unit.billionths();
      dial.steps = least_that(static_cast<std::int64_t>(short_by), dial.steps, [&](std::int64_t steps) {
        dial.steps = steps;
        return works(with_quota(dials, by_borrowing));
      });
    }
    found.push_back(with_quota(dials, by_borrowing));
  }

  void try_shorter_limit() {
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

  void try_fewer_pods() {
    if (workload_.spec.pod_sets.size() != 1 || !workload_.status.reclaimable_pods.empty()) return;
    const auto& pod_set = workload_.spec.pod_sets.front();
    const auto wanted = pod_set.min_count.value_or(pod_set.count);
    const auto with_fewer = [&](std::int64_t cut) {
      auto smaller = workload_;
      const auto count = wanted - static_cast<std::int32_t>(cut);
      smaller.spec.pod_sets = {
          {pod_set.name, count, std::nullopt, pod_set.template_, pod_set.topology_request}};
      return Remedy{fmt::format("ask for {} {}, and not {}", count, count == 1 ? "pod" : "pods", wanted),
                    {share(std::move(smaller))}};
    };
    if (wanted > 1 && works(with_fewer(wanted - 1)))
      found.push_back(
          with_fewer(least_that(1, wanted - 1, [&](std::int64_t cut) { return works(with_fewer(cut)); })));
  }

  void try_higher_priority() {
    std::set<std::int64_t> levels;
    for (const auto& [key, state] : states_) {
      const std::int64_t other = view_.workloads.at(key).workload->spec.priority.value_or(0);
      for (const auto level : {other, other + 1}) {
        if (level > workload_.spec.priority.value_or(0) && level <= INT32_MAX) levels.insert(level);
      }
    }
    const auto at_level = [&](std::int64_t index) {
      auto urgent = workload_;
      urgent.spec.priority = static_cast<std::int32_t>(*std::next(levels.begin(), index));
      auto text = fmt::format("raise its priority from {} to {}", workload_.spec.priority.value_or(0),
                              *urgent.spec.priority);
      return Remedy{std::move(text), {share(std::move(urgent))}};
    };
    const auto top = std::ssize(levels) - 1;
    if (top >= 0 && works(at_level(top)))
      found.push_back(at_level(least_that(0, top, [&](std::int64_t index) { return works(at_level(index)); })));
  }

  /// Tries ending the workloads that hold the most quota, as few of them as possible.
  void try_ending(const std::vector<FlavorOutlook>& outlooks) {
    constexpr std::size_t most_named = 5;
    std::vector<Key> holders;
    for (const auto& dial : dials_for(outlooks)) {
      for (const auto& holder : dial.room->holders) {
        if (holders.size() < most_named && !contains(holders, holder.workload))
          holders.push_back(holder.workload);
      }
    }
    if (holders.empty() || !works({.ended = holders})) return;
    for (auto index = holders.size(); index-- > 0;) {
      auto fewer = holders;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (!fewer.empty() && works({.ended = fewer})) holders = std::move(fewer);
    }
    std::vector<std::string> titles;
    titles.reserve(holders.size());
    for (const auto& key : holders) titles.push_back(view_.title_of(key));
    found.push_back({"end " + joined(titles, " and "), {}, std::move(holders)});
  }

  std::vector<Remedy> found;

 private:
  bool works(const Remedy& remedy) const {
    Trial trial(view_, states_, now_);
    trial.change(remedy.objects, remedy.ended);
    return trial.holds_quota(key_);
  }

  /// The quotas of the flavor with the smallest shortfall in each resource group. Each starts out raised enough
  /// for all workloads together.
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
    Quantity total;
    const auto count = [&](Quantity amount) {
      for (auto other = amount.billionths(); other != 0;) other = std::exchange(unit, other) % other;
      total += amount;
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
  Time now_;
};

}  // namespace

Remedy unblocking(const ClusterView& view, const Key& key) {
  const auto& workload = *view.workloads.at(key).workload;
  Remedy remedy;
  std::vector<std::string> steps;
  auto freed = workload;
  if (!std::exchange(freed.spec.active, true)) steps.emplace_back("set spec.active to true in its Workload");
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
                                  const std::vector<FlavorOutlook>& outlooks, Time now,
                                  const std::vector<BudgetShortfall>& budgets) {
  Search search(view, states, workload, now);
  search.try_unblocking();
  if (search.found.empty() && !outlooks.empty()) {
    if (!budgets.empty()) {
      search.try_shorter_limit();
      search.try_larger_budgets(budgets);
    }
    search.try_more_quota(outlooks, true);
    search.try_more_quota(outlooks, false);
    search.try_fewer_pods();
    search.try_higher_priority();
    search.try_ending(outlooks);
  }
  return std::move(search.found);
}

}  // namespace oncue
