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
  const auto context = pass_context(now);
  follow_fleet(now);
  fleet_.settle(now);
  // A hold that ends in one tree may free nodes for another.
  do {
    if (std::exchange(fleet_.room_grew, false)) offer_room();
    check_placements();
    run_passes(context);
    fleet_.settle(now);
  } while (fleet_.room_grew);
  for (const auto& key : std::exchange(untold_, {})) tell_terms(entries_.at(key));
  return std::exchange(decisions_, {});
}

std::optional<Time> Scheduler::next_deadline() const {
  auto next = locals_.next_sample();
  if (const auto time = fleet_.next_deadline()) no_later_than(next, *time);
  return next;
}

void Scheduler::run_passes(const PassContext& context) {
  for (auto* tree : trees_to_pass(context)) {
    run_pass(*tree, context);
    for (const auto& [page, entry] : std::exchange(reserved_, {})) note_count(*entry);
    for (auto* queue : tree->queues()) explain(*queue, context);
    if (configuration_.fair_sharing) mark_stale(*tree);
  }
  for (const auto& name : std::exchange(unsettled_, {})) {
    auto& queue = queues_.at(name);
    if (queue.tree) continue;
    explain(queue, context);
    if (queue.tenants.empty() && queue.tally.pending == 0) queues_.erase(name);
  }
}

PassContext Scheduler::pass_context(Time now) {
  const bool one_at_a_time = admits_one_at_a_time(configuration_);
  return {.configuration = configuration_,
          .catalog = catalog_,
          .fleet = fleet_,
          .usage_of = [this](const Key& queue) { return locals_.weighted_usage(queue, catalog_); },
          .now = now,
          .may_reserve =
              [this, one_at_a_time] {
                if (one_at_a_time && unready_ > 0) admission_blocked_ = true;
                return !one_at_a_time || unready_ == 0;
              },
          .reserve = [this, now](const Applicant& applicant,
                                 Admission admission) { reserve(applicant, std::move(admission), now); },
          .preempt = [this](Preempt preemption) { decisions_.emplace_back(std::move(preemption)); }};
}

/// In the order of their best heads, which matters when `blockAdmission` lets only one through.
std::vector<Tree*> Scheduler::trees_to_pass(const PassContext& context) {
  if (unready_ == 0 && std::exchange(admission_blocked_, false)) {
    for (auto& [name, queue] : queues_) unsettle(&queue);
  }
  constexpr Rank last{std::numeric_limits<std::int32_t>::min(), Time::max()};
  std::vector<std::pair<Rank, Tree*>> heads;
  for (const auto& name : unsettled_) {
    const auto& queue = queues_.at(name);
    const auto* head = head_of(queue, context);
    if (queue.tree) heads.emplace_back(head ? head->rank : last, queue.tree);
  }
  std::ranges::stable_sort(heads, [](const auto& left, const auto& right) { return left.first < right.first; });
  std::vector<Tree*> trees;
  std::set<Tree*> seen;
  for (const auto& [rank, tree] : heads) {
    if (seen.insert(tree).second) trees.push_back(tree);
  }
  return trees;
}

void Scheduler::reserve(const Applicant& applicant, Admission admission, Time now) {
  auto& entry = entries_.at(applicant.ticket.key);
  auto terms = catalog_.terms_while_holding(applicant.local_queue, admission);
  if (orders_by_usage(entry.queue->spec(), configuration_))
    locals_.charge_entry(applicant.local_queue, admission, now);
  decisions_.emplace_back(Reserve{applicant.ticket, admission, terms, now});
  auto occupant = as_occupant(applicant, std::move(admission), now);
  occupant.admitted = occupant.checks_passed = terms.checks.empty();
  give_up_place(entry);
  entry = {
      .standing = std::move(occupant), .queue = entry.queue, .page = entry.page, .terms = std::move(terms)};
  take_place(entry, Tenant::Tenure::Running);
  reserved_.try_emplace(entry.page, &entry);
}

void Scheduler::explain(Queue& queue, const PassContext& context) {
  const auto* head = head_of(queue, context);
  for (const auto* applicant : queue.line.take_unexplained(head)) {
    tell(entries_.at(applicant->ticket.key), why_waiting(queue, *applicant, head));
  }
}

void Scheduler::tell(Entry& entry, Cause cause) {
  const auto& identity = entry.identity();
  auto terms = catalog_.terms_while_waiting(identity.local_queue);
  if (entry.topic == cause.topic && entry.terms == terms) return;
  entry.topic = cause.topic;
  entry.terms = terms;
  decisions_.emplace_back(Unfit{identity.ticket, std::move(cause), std::move(terms)});
}

void Scheduler::tell_terms(Entry& entry) {
  if (const auto* occupant = std::get_if<Occupant>(&entry.standing)) {
    auto terms = catalog_.terms_while_holding(occupant->local_queue, occupant->admission);
    if (entry.terms == terms) return;
    entry.terms = terms;
    decisions_.emplace_back(Restate{occupant->ticket, std::move(terms)});
  } else if (!entry.queue) {
    tell(entry, *catalog_.closed(entry.identity().local_queue));
  }
}

}  // namespace oncue
