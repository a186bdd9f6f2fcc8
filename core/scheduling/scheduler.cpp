#include "core/scheduling/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/scheduling/cycle/scheduling_cycle.hpp"
#include "core/scheduling/pending_reasons.hpp"
#include "core/scheduling/placement_repair.hpp"
#include "core/scheduling/queue_status_writer.hpp"

namespace oncue {

/// Passes each input to the part that owns it, and each part's events to the others.
class Scheduler::Parts {
 public:
  Parts(Configuration configuration, Filters filters)
      : configuration_(std::move(configuration)), filters_(std::move(filters)) {}

  bool observe(const Change& change, Time now) {
    if (const bool moved = node_cache_.observe(change); change.as<Node>() || change.as<Pod>()) return moved;
    const auto local = change.as<LocalQueue>();
    const auto before = local ? value_of(catalog_.local_queues, local->metadata.key()) : nullptr;
    status_.observe(change);
    if (!catalog_.observe(change)) return true;
    if (local) {
      if (!before || before->metadata.uid != local->metadata.uid) local_queues_.open(*local, now);
      cache_.follow_local_queue(local->metadata.key());
      route_events();
    } else if (const auto relabelled = change.as<Namespace>()) {
      requeuer_.on(NamespaceRelabelled{relabelled->metadata.name});
    } else {
      forest_.mark_edited(subject_of(change.object));
    }
    // A workload that runs on a drained flavor need not be in a ClusterQueue that still names the flavor.
    if (hold_of(metadata_of(change.object)) == StopPolicy::HoldAndDrain) reasons_.recheck_all();
    return true;
  }

  void update(const Key& workload, WorkloadState state) {
    cache_.update(workload, std::move(state));
    route_events();
  }

  void reassign(const Reassignment& change, Time now) {
    status_.reassign(change);
    for (const auto& subject : change.own) {
      if (subject.kind == ClusterQueue::kind) gained_.insert(subject.key.name);
      const auto local =
          subject.kind == LocalQueue::kind ? value_of(catalog_.local_queues, subject.key) : nullptr;
      if (local) local_queues_.open(*local, now);
    }
  }

  Output decide(Time now) {
    follow_queue_edits();
    recall_preemptors();
    run_timers(now);
    std::vector<Decision> decisions;
    placements_.follow_nodes(now);
    settle_nodes(now);
    // Nodes are shared between cohort trees, so a cycle in one tree can free room for another.
    do {
      if (requeuer_.requeue_for_nodes()) placements_.retry_unplaced();
      placements_.repair(decisions);
      route_events();
      run_cycles(now, decisions);
      settle_nodes(now);
    } while (requeuer_.nodes_have_room());
    reasons_.report_rechecked(decisions);
    return {std::move(decisions), status_.take_stale(), next_run()};
  }

  const CohortForest& forest() const { return forest_; }
  const NodeCache& node_cache() const { return node_cache_; }
  const QueueStatusWriter& status() const { return status_; }

 private:
  void route_events() {
    cache_.drain_events([this](CacheEvent& event) {
      std::visit(Visitor{[&](const QuotaReleased& released) { requeuer_.on(released); },
                         [&](const QueueChanged& changed) { requeuer_.on(changed); },
                         [&](CountsChanged& counts) {
                           requeuer_.on(QueueChanged{counts.queue});
                           status_.on(std::move(counts));
                         },
                         [&](const FlavorUnused& flavor) { status_.on(flavor); },
                         [&](RequirementsUncertain& workload) { reasons_.recheck(std::move(workload.key)); },
                         [&](PlacedWorkloadAdded& workload) { placements_.recheck(std::move(workload.key)); },
                         [&](const PlacedWorkloadRemoved& workload) { placements_.forget(workload.key); }},
                 event);
    });
  }

  void follow_queue_edits() {
    if (!forest_.has_edits()) return;
    const auto [members, freed_nodes] = forest_.rebuild();
    if (freed_nodes) requeuer_.on(NodeRoomFreed{});
    status_.on_rebuilt(members);
    for (const auto& member : members) {
      if (member.kind != ClusterQueue::kind) continue;
      auto& queue = forest_.queue_named(member.key.name);
      requeuer_.on(QueueEdited{&queue});
      for (const auto& [key, reservation] : queue.reservations) reasons_.recheck(key);
    }
  }

  /// For every ClusterQueue after a start, and later for those that were taken over from another scheduler.
  void recall_preemptors() {
    if (started_ && gained_.empty()) return;
    cache_.recall_preemptors([&](const std::string& queue) { return !started_ || gained_.contains(queue); });
    started_ = true;
    gained_.clear();
  }

  void run_timers(Time now) {
    requeuer_.run_timers(now);
    for (const auto& key : local_queues_.sample(now)) {
      status_.mark_stale({LocalQueue::kind, key});
      const auto local = value_of(catalog_.local_queues, key);
      if (auto* queue = local ? forest_.find(local->spec.cluster_queue) : nullptr)
        requeuer_.on(QueueChanged{queue});
    }
  }

  std::optional<Time> next_run() const {
    std::optional<Time> next;
    for (const auto time : {requeuer_.next_timer(), local_queues_.next_sample(), node_cache_.next_deadline()}) {
      if (time) no_later_than(next, *time);
    }
    return next;
  }

  void settle_nodes(Time now) {
    if (node_cache_.settle(now)) requeuer_.on(NodeRoomFreed{});
  }

  void run_cycles(Time now, std::vector<Decision>& decisions) {
    const CycleContext context{configuration_, catalog_,  filters_,  node_cache_,
                               cache_,         requeuer_, usage_of_, now};
    if (cache_.unready() == 0) requeuer_.on(AllPodsReady{});
    for (auto* tree : trees_to_schedule(context)) {
      run_cycle(*tree, context, decisions);
      route_events();
      for (auto* queue : tree->queues()) reasons_.report(*queue, head_of(*queue, context), decisions);
      status_.on_cycle(*tree);
    }
    for (const auto& name : requeuer_.take_due()) {
      auto& queue = forest_.queue_named(name);
      if (queue.tree) continue;
      reasons_.report(queue, nullptr, decisions);
      forest_.drop_if_unused(name);
    }
  }

  /// In the order of their best heads, which matters when `blockAdmission` lets only one workload through.
  std::vector<CohortTree*> trees_to_schedule(const CycleContext& context) {
    const auto& due = requeuer_.due();
    if (const auto* only = due.size() == 1 ? &forest_.queue_named(*due.begin()) : nullptr; only && only->tree)
      return {only->tree};
    constexpr Rank last{std::numeric_limits<std::int32_t>::min(), Time::max()};
    std::vector<std::pair<Rank, CohortTree*>> heads;
    for (const auto& name : due) {
      const auto& queue = forest_.queue_named(name);
      const auto* head = head_of(queue, context);
      if (queue.tree) heads.emplace_back(head ? head->rank : last, queue.tree);
    }
    std::ranges::stable_sort(heads,
                             [](const auto& left, const auto& right) { return left.first < right.first; });
    std::vector<CohortTree*> trees;
    std::set<CohortTree*> seen;
    for (const auto& [rank, tree] : heads) {
      if (seen.insert(tree).second) trees.push_back(tree);
    }
    return trees;
  }

  Configuration configuration_;
  Filters filters_;
  Catalog catalog_;
  NodeCache node_cache_;
  LocalQueueUsage local_queues_{configuration_.admission_fair_sharing};
  UsageOf usage_of_ = [this](const Key& queue) { return local_queues_.weighted_usage(queue, catalog_); };
  CohortForest forest_{catalog_};
  WorkloadCache cache_{configuration_, catalog_, forest_, local_queues_, node_cache_};
  Requeuer requeuer_{catalog_, forest_};
  PlacementRepair placements_{forest_, cache_, node_cache_, requeuer_};
  PendingReasons reasons_{catalog_, cache_};
  QueueStatusWriter status_{configuration_, catalog_, forest_, cache_, local_queues_, node_cache_};
  bool started_ = false;
  std::set<std::string> gained_;
};

Scheduler::Scheduler(Configuration configuration) : Scheduler(std::move(configuration), default_filters()) {}

Scheduler::Scheduler(Configuration configuration, Filters filters)
    : parts_(std::make_unique<Parts>(std::move(configuration), std::move(filters))) {}

Scheduler::~Scheduler() = default;

bool Scheduler::observe(const Change& change, Time now) { return parts_->observe(change, now); }
void Scheduler::update(const Key& workload, WorkloadState state) { parts_->update(workload, std::move(state)); }
void Scheduler::reassign(const Reassignment& change, Time now) { parts_->reassign(change, now); }
Scheduler::Output Scheduler::decide(Time now) { return parts_->decide(now); }

std::optional<SchedulerEdit> Scheduler::status_update(const Subject& subject, Time now) const {
  return parts_->status().update_for(subject, now);
}

const ClusterQueueState* Scheduler::queue(const std::string& name) const { return parts_->forest().find(name); }
const NodeCache& Scheduler::node_cache() const { return parts_->node_cache(); }

}  // namespace oncue
