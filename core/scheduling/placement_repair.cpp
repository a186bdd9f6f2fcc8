#include "core/scheduling/placement_repair.hpp"

#include <algorithm>
#include <utility>

#include "core/common/invariant.hpp"
#include "core/topology/repair.hpp"

namespace oncue {
namespace {

/// How long a host may be down before its Pods go elsewhere. Half of the recovery timeout leaves the other half
/// for the new Pods to become ready.
std::optional<Duration> patience_with_hosts(const TimePolicy& policy, const Configuration& configuration) {
  const auto& readiness = configuration.wait_for_pods_ready;
  const auto timeout = readiness ? readiness->recovery_timeout.value_or(readiness->timeout) : Duration{};
  if (timeout == Duration{}) return policy.replace_host_after;
  return std::min(timeout / 2, policy.replace_host_after.value_or(timeout));
}

/// What becomes of a workload that has lost a node.
enum class OnNodeLoss { Move, Evict, Stay };

/// A single Pod cannot move, and no other Pod takes its place in the Workload. So a new placement would only
/// keep a node from others. If the Pod was bound, Kubernetes ends it, and the Workload with it. If it was sent
/// to the node but is not bound, it would wait for ever.
OnNodeLoss on_node_loss(const NodeCache& node_cache, const ReservingWorkload& workload) {
  if (workload.needs.empty() || workload.needs.front().single_pod.empty()) return OnNodeLoss::Move;
  const auto stage =
      node_cache.unbound_pods.stage_of({workload.ticket.key.namespace_, workload.needs.front().single_pod});
  if (!stage) return OnNodeLoss::Stay;
  return stage == UnboundPods::Stage::Gated ? OnNodeLoss::Move : OnNodeLoss::Evict;
}

}  // namespace

void PlacementRepair::recheck_if_down(const Key& workload) {
  if (down_.contains(workload)) recheck(workload);
}

void PlacementRepair::forget(const Key& workload) {
  unplaced_.erase(workload);
  down_.erase(workload);
}

std::optional<Time> PlacementRepair::next_timer() const {
  std::optional<Time> next;
  for (const auto& [workload, time] : down_) {
    if (time != never) no_later_than(next, time);
  }
  return next;
}

void PlacementRepair::follow_nodes(Time now) {
  for (auto& [workload, time] : down_) {
    if (time > now) continue;
    time = never;
    recheck(workload);
  }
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
  } else if (has_spare_room(reservation.workload.admission) ||
             !reservation.workload.needs.front().single_pod.empty()) {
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

void PlacementRepair::repair(std::vector<Decision>& decisions, Time now) {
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
    auto decision = [&] {
      const auto& workload = reservation.workload;
      const ClosedNodes closed(node_cache_.ledger, node_cache_.maintenance, now,
                               workload.limit.end_from(workload.admitted_at.value_or(now)));
      return workload.admission.awaits_placement() ? place_provisioned(*entry)
                                                   : replace_lost_nodes(reservation, now);
    }();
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
  admission.mark_placed();
  // The worker has placed the Pods. Whoever passed its check has not said so, as Kueue does only later.
  if (entry.reservation().queue->dispatches) return Place{workload.ticket, std::move(admission)};
  const auto shortage = place(node_cache_, admission, workload.needs, View::Now, Existing::Keep);
  if (!shortage) return Place{workload.ticket, std::move(admission)};
  unplaced_.insert(workload.ticket.key);
  auto problem = shortage->problem;
  if (auto* nodes = std::get_if<reason::NotEnoughNodes>(&problem)) nodes->pods_that_fit.reset();
  const auto why = share(PendingReason{reason::AwaitingNodes{std::move(problem)}});
  if (entry.reported.shows(why)) return std::nullopt;
  return Unplaced{workload.ticket, entry.reported.reason = why};
}

/// The hosts that have been down for too long, though Kubernetes has not deleted the workload's Pods there yet.
std::set<std::string> PlacementRepair::hosts_given_up(const Reservation& reservation, Time now) {
  const auto& key = reservation.workload.ticket.key;
  const auto patience = patience_with_hosts(reservation.queue->time_policy, configuration_);
  std::set<std::string> hosts;
  down_.erase(key);
  for (const auto& host : reservation.booking.domains()) {
    const auto since = node_cache_.replaceable_since(host, key);
    if (!since) continue;
    const auto due = patience ? *since + *patience : never;
    auto& next = down_.try_emplace(key, never).first->second;
    if (due <= now) hosts.insert(host);
    if (due > now) next = std::min(next, due);
  }
  return hosts;
}

std::optional<Decision> PlacementRepair::replace_lost_nodes(const Reservation& reservation, Time now) {
  const auto& workload = reservation.workload;
  const auto& key = workload.ticket.key;
  const auto on_loss = on_node_loss(node_cache_, workload);
  if (const auto given_up = hosts_given_up(reservation, now); !given_up.empty()) {
    auto [down, moved] = oncue::repair(node_cache_, key, workload.admission, workload.needs, given_up);
    if (moved && on_loss == OnNodeLoss::Move) return Place{workload.ticket, std::move(*moved)};
    // The ReplicaSet of a single Pod makes another, which is queued and finds that room.
    if (moved) return Displace{workload.ticket, std::move(down)};
    // The host may yet come back, so the lack of another is no reason to evict.
    unplaced_.insert(key);
  }
  if (on_loss == OnNodeLoss::Stay) return std::nullopt;
  auto [lost, admission] = oncue::repair(node_cache_, key, workload.admission, workload.needs);
  if (lost.empty()) admission = without_finished_pods(node_cache_, key, workload.admission);
  if (admission && on_loss == OnNodeLoss::Move) return Place{workload.ticket, std::move(*admission)};
  if (!lost.empty()) return Displace{workload.ticket, std::move(lost)};
  return std::nullopt;
}

}  // namespace oncue
