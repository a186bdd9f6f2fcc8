// How the scheduler takes in facts.
#include <set>
#include <utility>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/blame.hpp"
#include "core/scheduling/scheduler.hpp"

namespace oncue {
namespace {

PendingReason missing_queue(const std::string& name) {
  const auto message = fmt::format("ClusterQueue {} doesn't exist", name);
  return {message, message, "Inadmissible"};
}

bool everyone(const PendingWorkload& /*applicant*/) { return true; }

}  // namespace

const Identity& Scheduler::Entry::identity() const {
  return *std::visit([](const Identity& each) { return &each; }, state);
}

Scheduler::Scheduler(Configuration configuration)
    : configuration_(std::move(configuration)), locals_(configuration_.admission_fair_sharing) {}

bool Scheduler::observe(const Change& change, Time now) {
  if (const bool moved = node_cache_.observe(change); change.as<Node>() || change.as<Pod>()) return moved;
  const auto local = change.as<LocalQueue>();
  const auto before = local ? value_of(catalog_.local_queues, local->metadata.key()) : nullptr;
  mark_stale(change);
  if (!catalog_.observe(change)) return true;
  if (local) {
    if (!before || before->metadata.uid != local->metadata.uid) locals_.open(*local, now);
    reroute(local->metadata.key());
  } else if (const auto relabelled = change.as<Namespace>()) {
    const auto& name = relabelled->metadata.name;
    for_each_in(catalog_.local_queues, name, [&](const Key&, const Ref<LocalQueue>& each) {
      auto* queue = lookup(queues_, each->spec.cluster_queue);
      if (!queue) return;
      queue->pending_queue.reset(
          [&](const PendingWorkload& pending) { return pending.ticket.key.namespace_ == name; });
      unsettle(queue);
    });
  } else {
    edited_.insert(subject_of(change.object));
  }
  // What runs on a flavor need not be in a queue that still names it.
  if (hold_of(metadata_of(change.object)) == StopPolicy::HoldAndDrain) {
    for (const auto& entry : entries_) untold_.insert(entry.first);
  }
  return true;
}

void Scheduler::reassign(const Reassignment& change, Time now) {
  foreign_.insert(change.foreign.begin(), change.foreign.end());
  for (const auto& subject : change.own) {
    foreign_.erase(subject);
    stale_.insert(subject);
    if (subject.kind == ClusterQueue::kind) gained_.insert(subject.key.name);
    const auto local =
        subject.kind == LocalQueue::kind ? value_of(catalog_.local_queues, subject.key) : nullptr;
    if (local) locals_.open(*local, now);
  }
}

void Scheduler::update(PendingWorkload pending) { replace({std::move(pending)}); }
void Scheduler::update(BlockedWorkload blocked) { replace({std::move(blocked)}); }
void Scheduler::update(ReservingWorkload reserving) { replace({std::move(reserving)}); }

void Scheduler::update(const Key& workload, const WorkloadState& state) {
  std::visit(Visitor{[&](std::monostate) { forget(workload); }, [&](const auto& known) { update(known); }},
             state);
}

void Scheduler::forget(const Key& workload) {
  auto* entry = lookup(entries_, workload);
  if (!entry) return;
  const auto local_queue = entry->identity().local_queue;
  note_input(*entry);
  give_back(*entry);
  leave(*entry);
  untold_.erase(workload);
  unplaced_.erase(workload);
  entries_.erase(workload);
  locals_.close_if_unused(local_queue, catalog_);
}

void Scheduler::replace(Entry next) {
  const auto key = next.identity().ticket.key;
  auto* entry = lookup(entries_, key);
  if (!entry) {
    entry = &entries_.emplace(key, std::move(next)).first->second;
    enter(*entry);
    note_input(*entry);
    return;
  }
  const auto* held = std::get_if<ReservingWorkload>(&entry->state);
  auto* holding = std::get_if<ReservingWorkload>(&next.state);
  const auto before = entry->identity();
  const bool same_reservation = held && holding && held->ticket == holding->ticket;
  if (same_reservation) keep_placement(*held, *holding);
  const bool reprioritised = before.rank.priority != next.identity().rank.priority;
  const bool shrunk = same_reservation && held->admission != holding->admission;
  // All but a step of the life cycle that the scheduler itself set off.
  const bool input =
      reprioritised || shrunk || before.ticket.uid != next.identity().ticket.uid || (!held && !holding);
  auto state = Reservation::State::Reserved;
  if (same_reservation) {
    state = entry->queue->reservations.at(key).state;
    next.requirements = entry->requirements;
    next.topic = entry->topic;
  }
  if (!same_reservation || input || held->superseded != holding->superseded) give_back(*entry);
  if (input) note_input(*entry);
  leave(*entry);
  enter(*entry = std::move(next), state);
  if (input) note_input(*entry);
  locals_.close_if_unused(before.local_queue, catalog_);
}

/// Wakes those that could use what a workload holds.
void Scheduler::give_back(const Entry& entry) {
  const auto* reserving = std::get_if<ReservingWorkload>(&entry.state);
  if (!reserving) return;
  if (entry.queue->tree) requeue_for(*entry.queue->tree, total_usage(reserving->admission));
  node_cache_.room_grew |= !reserving->needs.empty();
}

void Scheduler::note_input(const Entry& entry) {
  if (entry.queue && entry.queue->tree) entry.queue->tree->preemption_history.clear();
}

ClusterQueueState& Scheduler::queue_named(const std::string& name) {
  const auto [at, added] = queues_.try_emplace(name);
  if (added) {
    at->second.name = name;
    at->second.closed = missing_queue(name);
  }
  return at->second;
}

void Scheduler::enter(Entry& entry, Reservation::State state) {
  const auto& identity = entry.identity();
  const auto* reserving = std::get_if<ReservingWorkload>(&entry.state);
  if (reserving) {
    entry.queue = &queue_named(reserving->admission.cluster_queue);
  } else if (!catalog_.closed(identity.local_queue)) {
    entry.queue = &queue_named(catalog_.local_queues.at(identity.local_queue)->spec.cluster_queue);
  }
  entry.page = &locals_[identity.local_queue];
  entry.page->members.insert(identity.ticket.key);
  if (reserving || !entry.queue) untold_.insert(identity.ticket.key);
  if (!entry.queue) return;
  take_place(entry, state);
  note_count(entry);
}

void Scheduler::leave(Entry& entry) {
  entry.page->members.erase(entry.identity().ticket.key);
  if (!entry.queue) return;
  give_up_place(entry);
  note_count(entry);
  entry.queue = nullptr;
}

void Scheduler::take_place(Entry& entry, Reservation::State state) {
  if (const auto* reserving = std::get_if<ReservingWorkload>(&entry.state)) {
    add_reservation(*entry.queue, node_cache_, *reserving,
                    reserving->evicting ? Reservation::State::Evicting : state);
    if (!reserving->needs.empty()) unchecked_.insert(reserving->ticket.key);
  } else if (const auto* pending = std::get_if<PendingWorkload>(&entry.state)) {
    entry.queue->pending_queue.add(*pending);
  }
  count(entry, 1);
}

void Scheduler::give_up_place(Entry& entry) {
  count(entry, -1);
  auto* queue = entry.queue;
  if (const auto* pending = std::get_if<PendingWorkload>(&entry.state)) {
    if (queue->preemptor == pending) {
      dismiss_preemptor(*queue);
      if (queue->tree) requeue_for(*queue->tree, {{"pods", {}}});
      node_cache_.room_grew |= queue->has_topology;
    }
    queue->pending_queue.remove(*pending);
  } else {
    remove_reservation(*queue, entry.identity().ticket.key);
  }
}

void Scheduler::count(const Entry& entry, int sign) {
  const auto* reserving = std::get_if<ReservingWorkload>(&entry.state);
  for (auto* totals : {&entry.queue->totals, &entry.page->totals}) {
    if (reserving) {
      totals->count(*reserving, sign);
    } else {
      totals->pending += sign;
    }
  }
  if (reserving) count_flavors(reserving->admission, sign);
  if (reserving && !reserving->pods_ready) unready_ += sign;
}

void Scheduler::note_count(const Entry& entry) {
  stale_.insert({LocalQueue::kind, entry.identity().local_queue});
  stale_.insert({ClusterQueue::kind, {.name = entry.queue->name}});
  unsettle(entry.queue);
}

void Scheduler::count_flavors(const Admission& admission, int sign) {
  for (const auto& name : flavor_names(admission)) {
    auto& users = flavor_users_[name];
    users += sign;
    if (users > 0) continue;
    flavor_users_.erase(name);
    if (catalog_.hold_on(name) == StopPolicy::None &&
        !terminating_.contains({ResourceFlavor::kind, {.name = name}}))
      continue;
    stale_.insert({ResourceFlavor::kind, {.name = name}});
    stale_.insert({Topology::kind, {.name = catalog_.flavors.at({.name = name})->spec.topology_name}});
  }
}

void Scheduler::reroute(const Key& local_queue) {
  const auto members = locals_[local_queue].members;
  const auto object = catalog_.closed(local_queue) ? nullptr : catalog_.local_queues.at(local_queue);
  for (const auto& key : members) {
    auto& entry = entries_.at(key);
    untold_.insert(key);
    unsettle(entry.queue);
    const bool stays = entry.queue && object && entry.queue->name == object->spec.cluster_queue;
    if (stays || std::holds_alternative<ReservingWorkload>(entry.state)) continue;
    leave(entry);
    enter(entry);
    note_input(entry);
  }
  locals_.close_if_unused(local_queue, catalog_);
}

/// Rebuilds the trees that the edits touch, and leaves the others, and their parked work, alone.
void Scheduler::replant() {
  auto loose = members_affected(catalog_, std::exchange(edited_, {}));
  std::set<Subject> settled;
  while (!loose.empty()) {
    const auto member = loose.extract(loose.begin()).value();
    if (!settled.insert(member).second) continue;
    uproot(member, loose);
    auto plan = blaming(member.kind, member.key, [&] { return plan_tree(catalog_, member); });
    if (!plan) continue;
    for (const auto& each : plan->members) settled.insert(each.subject());
    plant(std::move(*plan), loose);
  }
  for (const auto& member : settled) {
    stale_.insert(member);
    if (member.kind == ClusterQueue::kind) resettle(member.key.name);
  }
  stale_.insert(terminating_.begin(), terminating_.end());
}

void Scheduler::uproot(const Subject& member, std::set<Subject>& loose) {
  const auto tree = value_of(places_, member).first;
  if (!tree) return;
  for (auto* queue : tree->queues()) {
    // Its hold was planned on other quota. It stays first, and is nominated anew.
    if (queue->preemptor) remove_reservation(*queue, queue->preemptor->ticket.key);
    node_cache_.room_grew |= queue->preemptor && queue->has_topology;
    queue->vacated.clear();
    queue->tree = nullptr;
    queue->object = nullptr;
    queue->closed = missing_queue(queue->name);
  }
  for (const auto& each : tree->plan().members) {
    places_.erase(each.subject());
    loose.insert(each.subject());
  }
}

void Scheduler::plant(TreePlan plan, std::set<Subject>& loose) {
  for (const auto& member : plan.members) uproot(member.subject(), loose);
  const auto tree = std::make_shared<CohortTree>(std::move(plan), queues_);
  Account account = 0;
  for (const auto& member : tree->plan().members) places_[member.subject()] = {tree, account++};
}

void Scheduler::resettle(const std::string& name) {
  auto& queue = queue_named(name);
  if (queue.closed) dismiss_preemptor(queue);
  queue.pending_queue.reset(everyone);
  for (const auto& [key, reservation] : queue.reservations) untold_.insert(key);
  unsettle(&queue);
  stale_.merge(value_of(catalog_.referrers, Subject{ClusterQueue::kind, {.name = name}}));
}

/// After a restart, or in a queue that it has gained, the `Preempted` conditions tell who has displaced whom,
/// and which applicants had already preempted.
void Scheduler::recall_preemptors() {
  std::map<std::string, std::vector<std::string>> victims;
  for (const auto& [key, entry] : entries_) {
    const auto& identity = entry.identity();
    if (!identity.preempted_by.empty()) victims[identity.preempted_by].push_back(identity.ticket.uid);
  }
  for (const auto& [key, entry] : entries_) {
    const auto& uid = entry.identity().ticket.uid;
    const auto* evicted = lookup(victims, uid);
    if (!evicted || !entry.queue || entry.queue->closed || (started_ && !gained_.contains(entry.queue->name)))
      continue;
    auto& queue = *entry.queue;
    const auto* pending = std::get_if<PendingWorkload>(&entry.state);
    if (pending && (!queue.preemptor || pending->rank < queue.preemptor->rank)) queue.preemptor = pending;
    for (const auto& victim : *evicted) queue.tree->preemption_history.record(uid, victim);
  }
}

}  // namespace oncue
