// How the scheduler keeps the placements of reserved workloads true to the nodes.
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/scheduling/scheduler.hpp"
#include "core/topology/repair.hpp"

namespace oncue {

void Scheduler::follow_nodes(Time now) {
  auto news = node_cache_.take_news(now);
  for (const auto& workload : news.workloads) follow_pods(workload, news);
  if (!news.reshaped && news.touched.empty()) return;
  for (auto& [name, queue] : queues_) {
    for (auto& [key, reservation] : queue.reservations) {
      if (reservation.booking.is_touched_by(news)) rebook(reservation);
    }
  }
}

/// A Pod may have been bound where another workload's room was booked, which must then be booked anew too.
void Scheduler::follow_pods(const Key& workload, NodeCache::News& news) {
  const auto* entry = lookup(entries_, workload);
  const auto* reserving = entry ? std::get_if<ReservingWorkload>(&entry->state) : nullptr;
  if (!reserving || reserving->needs.empty()) return;
  auto& reservation = entry->queue->reservations.at(workload);
  const auto& booking = reservation.booking;
  if (booking.follows_pods()) {
    rebook(reservation);
    if (booking.overfills()) news.touched.insert(booking.domains().begin(), booking.domains().end());
  } else if (has_spare_room(reservation.workload.admission)) {
    unchecked_.insert(workload);
  }
}

void Scheduler::rebook(Reservation& reservation) {
  const auto before = reservation.booking.loads();
  book_anew(reservation, node_cache_);
  node_cache_.room_grew |= reservation.booking.loads() != before;
  unchecked_.insert(reservation.workload.ticket.key);
}

void Scheduler::offer_room() {
  unchecked_.merge(unplaced_);
  unplaced_.clear();
  for (auto& [name, queue] : queues_) {
    if (!queue.has_topology) continue;
    queue.pending_queue.requeue([](const PendingWorkload&, const PendingQueue::Diagnosis& diagnosis) {
      return !diagnosis.unresolvable;
    });
    unsettle(&queue);
  }
}

/// Those that hold quota get nodes before those that do not, and in the order of their rank.
void Scheduler::check_placements() {
  std::vector<Entry*> due;
  for (const auto& key : std::exchange(unchecked_, {})) {
    auto* entry = lookup(entries_, key);
    if (entry && std::holds_alternative<ReservingWorkload>(entry->state)) due.push_back(entry);
  }
  std::ranges::sort(due, [](const Entry* left, const Entry* right) {
    return left->identity().rank < right->identity().rank;
  });
  for (auto* entry : due) {
    auto& reservation = entry->queue->reservations.at(entry->identity().ticket.key);
    if (reservation.state != Reservation::State::Reserved) continue;
    if (reservation.workload.admission.awaits_placement()) {
      place_provisioned(*entry);
    } else {
      mend_placement(*entry, reservation);
    }
  }
}

void Scheduler::place_provisioned(Entry& entry) {
  const auto& reserving = std::get<ReservingWorkload>(entry.state);
  if (!reserving.checks_passed) return;
  auto admission = reserving.admission;
  for (auto& assignment : admission.pod_set_assignments) {
    if (assignment.awaits_placement()) assignment.delayed_topology_request = DelayedTopology::Ready;
  }
  if (const auto shortage = place(node_cache_, admission, reserving.needs, View::Now, Existing::Keep)) {
    unplaced_.insert(reserving.ticket.key);
    if (std::exchange(entry.topic, shortage->topic) == shortage->topic) return;
    decisions_.emplace_back(Unplaced{reserving.ticket, "Waiting for nodes: " + shortage->message});
  } else {
    move(entry, std::move(admission));
  }
}

void Scheduler::mend_placement(Entry& entry, Reservation& reservation) {
  const auto& reserving = reservation.workload;
  auto [lost, admission] = repair(node_cache_, reserving.ticket.key, reserving.admission, reserving.needs);
  if (lost.empty()) admission = without_finished_pods(node_cache_, reserving.ticket.key, reserving.admission);
  if (admission) {
    move(entry, std::move(*admission));
  } else if (!lost.empty()) {
    decisions_.emplace_back(
        Displace{reserving.ticket, fmt::format("No node can take the place of {:.500}", joined(lost, ", "))});
    start_evicting(reservation);
    note_input(entry);
  }
}

void Scheduler::move(Entry& entry, Admission admission) {
  decisions_.emplace_back(Place{entry.identity().ticket, admission});
  leave(entry);
  auto& reserving = std::get<ReservingWorkload>(entry.state);
  reserving.superseded.push_back(std::exchange(reserving.admission, std::move(admission)));
  enter(entry);
}

}  // namespace oncue
