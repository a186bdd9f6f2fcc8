#include "core/scheduling/placement_repair.hpp"

#include <algorithm>
#include <utility>

#include "core/common/invariant.hpp"
#include "core/topology/repair.hpp"

namespace oncue {

void PlacementRepair::follow_nodes(Time now) {
  auto news = node_cache_.take_changes(now);
  for (const auto& workload : news.workloads) follow_pods(workload, news);
  if (!news.reshaped && news.touched.empty()) return;
  for (auto& [name, queue] : forest_.queues()) {
    for (auto& [key, reservation] : queue.reservations) {
      if (reservation.booking.is_touched_by(news)) rebook(reservation);
    }
  }
}

/// A Pod may have been bound where another workload's room was booked. That workload is then booked again too.
void PlacementRepair::follow_pods(const Key& workload, NodeCache::News& news) {
  const auto* entry = cache_.find(workload);
  if (!entry || !entry->reserving() || entry->reserving()->needs.empty()) return;
  auto& reservation = entry->reservation();
  const auto& booking = reservation.booking;
  if (booking.follows_pods()) {
    rebook(reservation);
    if (booking.overfills()) news.touched.insert(booking.domains().begin(), booking.domains().end());
  } else if (has_spare_room(reservation.workload.admission)) {
    recheck(workload);
  }
}

void PlacementRepair::rebook(Reservation& reservation) {
  const auto before = reservation.booking.loads();
  book_anew(reservation, node_cache_);
  if (reservation.booking.loads() != before) requeuer_.on(NodeRoomFreed{});
  recheck(reservation.workload.ticket.key);
}

void PlacementRepair::retry_unplaced() {
  unchecked_.merge(unplaced_);
  unplaced_.clear();
}

void PlacementRepair::repair(std::vector<Decision>& decisions) {
  // A new placement can free room, which calls for another repair. So a workload whose new placement is at once
  // found wanting waits for the scheduler's next run, or this one might never end.
  std::set<Key> placed;
  for (const auto& decision : decisions) {
    if (std::holds_alternative<Place>(decision)) placed.insert(ticket_of(decision).key);
  }
  std::vector<WorkloadCache::Entry*> due;
  for (const auto& key : std::exchange(unchecked_, {})) {
    if (placed.contains(key)) {
      unchecked_.insert(key);
      continue;
    }
    auto* entry = cache_.find(key);
    if (entry && entry->reserving()) due.push_back(entry);
  }
  std::ranges::sort(
      due, [](const auto* left, const auto* right) { return left->identity().rank < right->identity().rank; });
  for (auto* entry : due) {
    const auto& reservation = entry->reservation();
    if (reservation.state != Reservation::State::Reserved) continue;
    auto decision = reservation.workload.admission.awaits_placement()
                        ? place_provisioned(*entry)
                        : replace_lost_nodes(reservation.workload);
    if (!decision) continue;
    if (const auto* place = std::get_if<Place>(&*decision))
      ensure(total_usage(place->admission) == total_usage(reservation.workload.admission),
             "a new placement uses the same quota");
    if (!std::holds_alternative<Unplaced>(*decision)) cache_.apply(*decision);
    decisions.push_back(std::move(*decision));
  }
}

std::optional<Decision> PlacementRepair::place_provisioned(WorkloadCache::Entry& entry) {
  const auto& workload = *entry.reserving();
  if (!workload.checks_passed) return std::nullopt;
  auto admission = workload.admission;
  for (auto& assignment : admission.pod_set_assignments) {
    if (assignment.awaits_placement()) assignment.delayed_topology_request = DelayedTopology::Ready;
  }
  const auto shortage = place(node_cache_, admission, workload.needs, View::Now, Existing::Keep);
  if (!shortage) return Place{workload.ticket, std::move(admission)};
  unplaced_.insert(workload.ticket.key);
  auto problem = shortage->problem;
  if (auto* nodes = std::get_if<reason::NotEnoughNodes>(&problem)) nodes->pods_that_fit.reset();
  const auto why = share(PendingReason{reason::AwaitingNodes{std::move(problem)}});
  if (entry.reported.shows(why)) return std::nullopt;
  return Unplaced{workload.ticket, entry.reported.reason = why};
}

std::optional<Decision> PlacementRepair::replace_lost_nodes(const ReservingWorkload& workload) {
  const auto& key = workload.ticket.key;
  auto [lost, admission] = oncue::repair(node_cache_, key, workload.admission, workload.needs);
  if (lost.empty()) admission = without_finished_pods(node_cache_, key, workload.admission);
  if (admission) return Place{workload.ticket, std::move(*admission)};
  if (!lost.empty()) return Displace{workload.ticket, std::move(lost)};
  return std::nullopt;
}

}  // namespace oncue
