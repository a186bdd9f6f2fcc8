// How the scheduler keeps the placements of reserved workloads true to the nodes.
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/scheduling/scheduler.hpp"
#include "core/topology/repair.hpp"

namespace oncue {

void Scheduler::follow_fleet(Time now) {
  auto news = fleet_.take_news(now);
  for (const auto& workload : news.workloads) follow_pods(workload, news);
  if (!news.reshaped && news.touched.empty()) return;
  for (auto& [name, queue] : queues_) {
    for (auto& [key, tenant] : queue.tenants) {
      if (tenant.booking.is_touched_by(news)) rebook(tenant);
    }
  }
}

/// A Pod may have been bound where another workload's room was booked, which must then be booked anew too.
void Scheduler::follow_pods(const Key& workload, Fleet::News& news) {
  const auto* entry = lookup(entries_, workload);
  const auto* occupant = entry ? std::get_if<Occupant>(&entry->standing) : nullptr;
  if (!occupant || occupant->needs.empty()) return;
  auto& tenant = entry->queue->tenants.at(workload);
  const auto& booking = tenant.booking;
  if (booking.follows_pods()) {
    rebook(tenant);
    if (booking.overfills()) news.touched.insert(booking.domains().begin(), booking.domains().end());
  } else if (has_spare_room(tenant.occupant.admission)) {
    unchecked_.insert(workload);
  }
}

void Scheduler::rebook(Tenant& tenant) {
  const auto before = tenant.booking.loads();
  book_anew(tenant, fleet_);
  fleet_.room_grew |= tenant.booking.loads() != before;
  unchecked_.insert(tenant.occupant.ticket.key);
}

void Scheduler::offer_room() {
  unchecked_.merge(unplaced_);
  unplaced_.clear();
  for (auto& [name, queue] : queues_) {
    if (!queue.has_topology) continue;
    queue.line.wake([](const Applicant&, const Line::Verdict& verdict) { return !verdict.hopeless; });
    unsettle(&queue);
  }
}

/// Those that hold quota get nodes before those that do not, and in the order of their rank.
void Scheduler::check_placements() {
  std::vector<Entry*> due;
  for (const auto& key : std::exchange(unchecked_, {})) {
    auto* entry = lookup(entries_, key);
    if (entry && std::holds_alternative<Occupant>(entry->standing)) due.push_back(entry);
  }
  std::ranges::sort(due, [](const Entry* left, const Entry* right) {
    return left->identity().rank < right->identity().rank;
  });
  for (auto* entry : due) {
    auto& tenant = entry->queue->tenants.at(entry->identity().ticket.key);
    if (tenant.tenure != Tenant::Tenure::Running) continue;
    if (tenant.occupant.admission.awaits_placement()) {
      place_provisioned(*entry);
    } else {
      mend_placement(*entry, tenant);
    }
  }
}

void Scheduler::place_provisioned(Entry& entry) {
  const auto& occupant = std::get<Occupant>(entry.standing);
  if (!occupant.checks_passed) return;
  auto admission = occupant.admission;
  for (auto& assignment : admission.pod_set_assignments) {
    if (assignment.awaits_placement()) assignment.delayed_topology_request = DelayedTopology::Ready;
  }
  if (const auto shortage = place(fleet_, admission, occupant.needs, View::Now, Existing::Keep)) {
    unplaced_.insert(occupant.ticket.key);
    if (std::exchange(entry.topic, shortage->topic) == shortage->topic) return;
    decisions_.emplace_back(Unplaced{occupant.ticket, "Waiting for nodes: " + shortage->message});
  } else {
    move(entry, std::move(admission));
  }
}

void Scheduler::mend_placement(Entry& entry, Tenant& tenant) {
  const auto& occupant = tenant.occupant;
  auto [lost, admission] = repair(fleet_, occupant.ticket.key, occupant.admission, occupant.needs);
  if (lost.empty()) admission = without_finished_pods(fleet_, occupant.ticket.key, occupant.admission);
  if (admission) {
    move(entry, std::move(*admission));
  } else if (!lost.empty()) {
    decisions_.emplace_back(
        Displace{occupant.ticket, fmt::format("No node can take the place of {:.500}", joined(lost, ", "))});
    start_leaving(tenant);
    note_input(entry);
  }
}

void Scheduler::move(Entry& entry, Admission admission) {
  decisions_.emplace_back(Place{entry.identity().ticket, admission});
  leave(entry);
  auto& occupant = std::get<Occupant>(entry.standing);
  occupant.superseded.push_back(std::exchange(occupant.admission, std::move(admission)));
  enter(entry);
}

}  // namespace oncue
