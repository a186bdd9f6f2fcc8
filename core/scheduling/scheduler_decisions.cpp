// How the scheduler runs passes, and words their results.
#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/scheduling/scheduler.hpp"

namespace oncue {

std::vector<Decision> Scheduler::decide(Time now) {
  if (!edited_.empty()) replant();
  if (!started_ || !gained_.empty()) recall_preemptors();
  started_ = true;
  gained_.clear();
  for (const auto& key : locals_.sample(now)) {
    stale_.insert({LocalQueue::kind, key});
    if (const auto local = value_of(catalog_.local_queues, key))
      unsettle(lookup(queues_, local->spec.cluster_queue));
  }
  const auto context = cycle_context(now);
  follow_nodes(now);
  node_cache_.settle(now);
  // A hold that ends in one tree may free nodes for another.
  do {
    if (std::exchange(node_cache_.room_grew, false)) offer_room();
    check_placements();
    run_cycles(context);
    node_cache_.settle(now);
  } while (node_cache_.room_grew);
  for (const auto& key : std::exchange(untold_, {})) tell_requirements(entries_.at(key));
  return std::exchange(decisions_, {});
}

std::optional<Time> Scheduler::next_deadline() const {
  auto next = locals_.next_sample();
  if (const auto time = node_cache_.next_deadline()) no_later_than(next, *time);
  return next;
}

void Scheduler::run_cycles(const CycleContext& context) {
  for (auto* tree : trees_to_schedule(context)) {
    run_cycle(*tree, context);
    for (const auto& [page, entry] : std::exchange(reserved_, {})) note_count(*entry);
    for (auto* queue : tree->queues()) explain(*queue, context);
    if (configuration_.fair_sharing) mark_stale(*tree);
  }
  for (const auto& name : std::exchange(unsettled_, {})) {
    auto& queue = queues_.at(name);
    if (queue.tree) continue;
    explain(queue, context);
    if (queue.reservations.empty() && queue.totals.pending == 0) queues_.erase(name);
  }
}

CycleContext Scheduler::cycle_context(Time now) {
  const bool one_at_a_time = admits_one_at_a_time(configuration_);
  return {.configuration = configuration_,
          .catalog = catalog_,
          .node_cache = node_cache_,
          .usage_of = [this](const Key& queue) { return locals_.weighted_usage(queue, catalog_); },
          .now = now,
          .may_reserve =
              [this, one_at_a_time] {
                if (one_at_a_time && unready_ > 0) admission_blocked_ = true;
                return !one_at_a_time || unready_ == 0;
              },
          .reserve = [this, now](const PendingWorkload& pending,
                                 Admission admission) { reserve(pending, std::move(admission), now); },
          .preempt = [this](Preempt preemption) { decisions_.emplace_back(std::move(preemption)); }};
}

/// In the order of their best heads, which matters when `blockAdmission` lets only one through.
std::vector<CohortTree*> Scheduler::trees_to_schedule(const CycleContext& context) {
  if (unready_ == 0 && std::exchange(admission_blocked_, false)) {
    for (auto& [name, queue] : queues_) unsettle(&queue);
  }
  constexpr Rank last{std::numeric_limits<std::int32_t>::min(), Time::max()};
  std::vector<std::pair<Rank, CohortTree*>> heads;
  for (const auto& name : unsettled_) {
    const auto& queue = queues_.at(name);
    const auto* head = head_of(queue, context);
    if (queue.tree) heads.emplace_back(head ? head->rank : last, queue.tree);
  }
  std::ranges::stable_sort(heads, [](const auto& left, const auto& right) { return left.first < right.first; });
  std::vector<CohortTree*> trees;
  std::set<CohortTree*> seen;
  for (const auto& [rank, tree] : heads) {
    if (seen.insert(tree).second) trees.push_back(tree);
  }
  return trees;
}

void Scheduler::reserve(const PendingWorkload& pending, Admission admission, Time now) {
  auto& entry = entries_.at(pending.ticket.key);
  auto requirements = catalog_.requirements_while_reserving(pending.local_queue, admission);
  if (orders_by_usage(entry.queue->spec(), configuration_))
    locals_.charge_entry(pending.local_queue, admission, now);
  decisions_.emplace_back(Reserve{pending.ticket, admission, requirements, now});
  auto reserving = as_reserving(pending, std::move(admission), now);
  reserving.admitted = reserving.checks_passed = requirements.checks.empty();
  give_up_place(entry);
  entry = {.state = std::move(reserving),
           .queue = entry.queue,
           .page = entry.page,
           .requirements = std::move(requirements)};
  take_place(entry, Reservation::State::Reserved);
  reserved_.try_emplace(entry.page, &entry);
}

void Scheduler::explain(ClusterQueueState& queue, const CycleContext& context) {
  const auto* head = head_of(queue, context);
  for (const auto* pending : queue.pending_queue.take_unexplained(head)) {
    tell(entries_.at(pending->ticket.key), why_waiting(queue, *pending, head));
  }
}

void Scheduler::tell(Entry& entry, PendingReason cause) {
  const auto& identity = entry.identity();
  auto requirements = catalog_.requirements_while_pending(identity.local_queue);
  if (entry.topic == cause.topic && entry.requirements == requirements) return;
  entry.topic = cause.topic;
  entry.requirements = requirements;
  decisions_.emplace_back(Unfit{identity.ticket, std::move(cause), std::move(requirements)});
}

void Scheduler::tell_requirements(Entry& entry) {
  if (const auto* reserving = std::get_if<ReservingWorkload>(&entry.state)) {
    auto requirements = catalog_.requirements_while_reserving(reserving->local_queue, reserving->admission);
    if (entry.requirements == requirements) return;
    entry.requirements = requirements;
    decisions_.emplace_back(Restate{reserving->ticket, std::move(requirements)});
  } else if (!entry.queue) {
    tell(entry, *catalog_.closed(entry.identity().local_queue));
  }
}

}  // namespace oncue
