#include "core/sharding/workload_router.hpp"

#include <utility>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

bool is_about_nodes(const Decision& decision) {
  return std::holds_alternative<Place>(decision) || std::holds_alternative<Unplaced>(decision) ||
         std::holds_alternative<Displace>(decision);
}

}  // namespace

WorkloadRouter::WorkloadRouter(const Split& split, bool unpartitioned, Outlets outlets)
    : split_(split), partitions_(unpartitioned ? 1 : split.schedulers), outlets_(std::move(outlets)) {}

/// Returns false if the change is already known.
bool WorkloadRouter::take_in(const Change& change, bool& repartition) {
  const auto subject = subject_of(change.object);
  const auto& metadata = metadata_of(change.object);
  const auto* known = lookup(objects_, subject);
  const auto* before = known ? &metadata_of(*known) : nullptr;
  if (change.deleted ? !before : before && before->resource_version == metadata.resource_version) return false;
  const bool respecified = change.deleted || (before && before->generation != metadata.generation);
  if (respecified && !blames_.empty() && is_left_out(subject)) pardoned_ = true;
  if (respecified && !blames_.empty()) blames_.erase(blamed_for(subject));
  const bool relabelled =
      before && value_of(before->labels, scheduler_label) != value_of(metadata.labels, scheduler_label);
  const bool edited = catalog_.observe(change) && subject.kind != Namespace::kind;
  repartition = split_.schedulers > 1 && (repartition || edited || relabelled);
  if (change.deleted) {
    objects_.erase(subject);
  } else {
    objects_.insert_or_assign(subject, change.object);
  }
  return true;
}

void WorkloadRouter::observe(const std::vector<Change>& changes) {
  std::vector<Change> news;
  bool repartition = false;
  for (const auto& change : changes) {
    if (take_in(change, repartition)) news.push_back(change);
  }
  // A cohort tree that was left out has been edited. Send all ClusterQueues and Cohorts again: the schedulers
  // lack that tree's, and know the rest already.
  if (std::exchange(pardoned_, false)) {
    for (const auto& [subject, object] : objects_) {
      if (root_of(catalog_, subject)) news.push_back({object});
    }
  }
  const auto before =
      repartition ? std::exchange(partitioning_, partition(catalog_, partitions_)) : Partitioning{};
  const bool moved = repartition && before != partitioning_;
  for (std::uint32_t scheduler = 0; scheduler < split_.schedulers; ++scheduler) {
    if (!initialised_[scheduler]) continue;
    if (moved) outlets_.reassign(scheduler, reassignment(scheduler, before, partitioning_));
    if (auto heard = changes_for(scheduler, news); !heard.empty()) outlets_.news(scheduler, std::move(heard));
  }
  if (moved) route_anew();
  synced_ = true;
  initialise_new_schedulers();
}

void WorkloadRouter::route_anew() {
  for (auto& [key, entry] : entries_) route(key, entry, entry.audience);
  for (std::uint32_t scheduler = 0; scheduler < split_.schedulers; ++scheduler) {
    if (initialised_[scheduler]) outlets_.caught_up(scheduler);
  }
}

std::vector<Change> WorkloadRouter::changes_for(std::uint32_t scheduler,
                                                const std::vector<Change>& changes) const {
  std::vector<Change> heard;
  for (const auto& change : changes) {
    if (scheduler > 0 && (change.as<Node>() || change.as<Pod>())) continue;
    if (blames_.empty() || !is_left_out(subject_of(change.object))) heard.push_back(change);
  }
  return heard;
}

void WorkloadRouter::note_arrivals(const std::vector<Change>& changes) {
  if (split_.workloads == 1) return;
  for (const auto& change : changes) {
    const auto workload = change.as<Workload>();
    if (workload && change.deleted) arrivals_.erase(workload->metadata.uid);
    if (workload && !change.deleted) arrivals_.try_emplace(workload->metadata.uid, ++last_arrival_);
  }
}

void WorkloadRouter::add_scheduler(std::uint32_t scheduler) {
  present_.set(scheduler);
  initialise_new_schedulers();
}

void WorkloadRouter::remove_scheduler(std::uint32_t scheduler) {
  present_.reset(scheduler);
  initialised_.reset(scheduler);
}

void WorkloadRouter::remove_workload_controller(std::uint32_t writer) {
  writers_caught_up_.erase(writer);
  std::erase_if(entries_,
                [&](const auto& entry) { return writer_of(entry.first, split_.workloads) == writer; });
}

void WorkloadRouter::workload_controller_caught_up(std::uint32_t writer) {
  writers_caught_up_.insert(writer);
  initialise_new_schedulers();
}

void WorkloadRouter::initialise_new_schedulers() {
  if (present_ == initialised_ || !synced_ || writers_caught_up_.size() < split_.workloads) return;
  std::vector<Change> everything;
  everything.reserve(objects_.size());
  for (const auto& [subject, object] : objects_) everything.push_back({object});
  for (std::uint32_t scheduler = 0; scheduler < split_.schedulers; ++scheduler) {
    if (!present_[scheduler] || initialised_[scheduler]) continue;
    initialised_.set(scheduler);
    if (!partitioning_.empty()) outlets_.reassign(scheduler, reassignment(scheduler, {}, partitioning_));
    outlets_.news(scheduler, changes_for(scheduler, everything));
    for (const auto& [key, entry] : entries_) {
      if (entry.audience[scheduler]) tell(scheduler, key, entry);
    }
    outlets_.caught_up(scheduler);
  }
}

void WorkloadRouter::update(const Key& workload, WorkloadState state) {
  auto& entry = entries_[workload];
  if (std::holds_alternative<std::monostate>(state)) {
    entry.state = {};
    route(workload, entry, {});
    entries_.erase(workload);
    blames_.erase({Workload::kind, workload});
    return;
  }
  auto& ticket = identity_of(state).ticket;
  const auto* known = entry.audience.any() ? &identity_of(entry.state) : nullptr;
  if (known && known->ticket.uid != ticket.uid) known = nullptr;
  if (split_.workloads > 1) {
    const auto* arrival = known ? &known->rank.arrival : lookup(arrivals_, ticket.uid);
    identity_of(state).rank.arrival = arrival ? *arrival : ++last_arrival_;
  }
  if (std::exchange(entry.writer_revision, ticket.revision) == ticket.revision && known) {
    ticket.revision = known->ticket.revision;
    const auto* before = std::get_if<ReservingWorkload>(&entry.state);
    if (auto* after = std::get_if<ReservingWorkload>(&state); before && after) keep_decisions(*before, *after);
  } else {
    ticket.revision = ++last_revision_;
    if (known) blames_.erase({Workload::kind, workload});
  }
  entry.state = std::move(state);
  route(workload, entry, {});
}

/// Sends a workload's state to its owner. A reservation also goes to scheduler 0, which tracks the use of
/// flavors and nodes, and to the owner of its LocalQueue, which counts it in that queue's status. `told` are
/// the schedulers that have this state already.
void WorkloadRouter::route(const Key& key, Entry& entry, Audience told) {
  const auto before = std::exchange(entry.audience, {});
  if (!std::holds_alternative<std::monostate>(entry.state)) {
    auto& identity = identity_of(entry.state);
    auto owner =
        partitioning_.empty() ? 0 : value_of(partitioning_, Subject{LocalQueue::kind, identity.local_queue});
    entry.audience.set(owner);
    if (const auto* reserving = std::get_if<ReservingWorkload>(&entry.state);
        reserving && !partitioning_.empty()) {
      owner =
          value_of(partitioning_, Subject{ClusterQueue::kind, {.name = reserving->admission.cluster_queue}});
      entry.audience.set(owner).set(0);
    }
    if (std::exchange(entry.owner, owner) != owner) {
      identity.ticket.revision = ++last_revision_;
      told.reset();
    }
  }
  for (std::uint32_t scheduler = 0; scheduler < split_.schedulers; ++scheduler) {
    if (!initialised_[scheduler]) continue;
    if (entry.audience[scheduler] && !told[scheduler]) tell(scheduler, key, entry);
    if (!entry.audience[scheduler] && before[scheduler]) outlets_.state(scheduler, key, {});
  }
}

void WorkloadRouter::tell(std::uint32_t scheduler, const Key& key, const Entry& entry) const {
  const auto* reserving = std::get_if<ReservingWorkload>(&entry.state);
  if (reserving && scheduler > 0 && !reserving->needs.empty()) {
    auto off_the_nodes = *reserving;
    off_the_nodes.needs.clear();
    return outlets_.state(scheduler, key, std::move(off_the_nodes));
  }
  const auto* pending = std::get_if<PendingWorkload>(&entry.state);
  if (pending && !blames_.empty() && is_left_out({Workload::kind, key}))
    return outlets_.state(scheduler, key, BlockedWorkload{*pending});
  outlets_.state(scheduler, key, entry.state);
}

std::optional<Decision> WorkloadRouter::forward_decision(std::uint32_t scheduler, Decision decision) {
  auto& ticket = *std::visit([](auto& each) { return &each.ticket; }, decision);
  auto* entry = lookup(entries_, ticket.key);
  if (!entry || identity_of(entry->state).ticket != ticket ||
      scheduler != (is_about_nodes(decision) ? 0 : entry->owner)) {
    return std::nullopt;
  }
  // A pending workload's owner comes from its LocalQueue, which may have been deleted since. So check that the
  // scheduler also owns the ClusterQueue.
  const auto* reserve = std::get_if<Reserve>(&decision);
  if (reserve && !owns(scheduler, {ClusterQueue::kind, {.name = reserve->admission.cluster_queue}})) {
    identity_of(entry->state).ticket.revision = ++last_revision_;
    route(ticket.key, *entry, {});
    return std::nullopt;
  }
  if (apply_decision(decision, entry->state)) route(ticket.key, *entry, Audience().set(scheduler));
  ticket.revision = entry->writer_revision;
  return decision;
}

bool WorkloadRouter::owns(std::uint32_t scheduler, const Subject& subject) const {
  return value_of(partitioning_, subject) == scheduler;
}

/// A whole cohort tree is left out, and never one member. Otherwise the quota that this member has borrowed
/// would look free to the rest.
Subject WorkloadRouter::blamed_for(const Subject& subject) const {
  return root_of(catalog_, subject).value_or(subject);
}

bool WorkloadRouter::is_left_out(const Subject& subject) const {
  return value_of(blames_, blamed_for(subject)) > 1;
}

bool WorkloadRouter::blame(const Subject& culprit) {
  const auto* entry = culprit.kind == Workload::kind ? lookup(entries_, culprit.key) : nullptr;
  if (entry ? !std::holds_alternative<PendingWorkload>(entry->state) : !root_of(catalog_, culprit))
    return false;
  ++blames_[blamed_for(culprit)];
  return is_left_out(culprit);
}

std::optional<Decision> WorkloadRouter::notice_for(const Subject& culprit, const std::string& failure) const {
  if (culprit.kind != Workload::kind) return std::nullopt;
  const auto& entry = entries_.at(culprit.key);
  return Unfit{{culprit.key, std::get<PendingWorkload>(entry.state).ticket.uid, entry.writer_revision},
               share(PendingReason{reason::SchedulerFailed{failure}})};
}

}  // namespace oncue
