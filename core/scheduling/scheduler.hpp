#pragma once

#include <set>
#include <unordered_map>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/model/edit.hpp"
#include "core/scheduling/cycle/scheduling_cycle.hpp"
#include "core/scheduling/queues/local_queue_usage.hpp"

namespace oncue {

/// The scheduler, as a value: facts go in, and `decide` returns what follows from them. It keeps the books,
/// and leaves the rules to `run_cycle`.
///
/// `decide` must not be called before it has been told of every queue and every reservation.
class Scheduler {
 public:
  explicit Scheduler(Configuration configuration);

  /// False if nothing can follow from the change, as from a node's heartbeat.
  bool observe(const Change& change, Time now);
  void reassign(const Reassignment& change, Time now);
  /// Each of these replaces all that was known of the workload, a reservation that was never stored included.
  void update(PendingWorkload pending);
  void update(BlockedWorkload blocked);
  void update(ReservingWorkload reserving);
  void forget(const Key& workload);
  void update(const Key& workload, const WorkloadState& state);

  std::vector<Decision> decide(Time now);
  /// When `decide` next has work without further input.
  std::optional<Time> next_deadline() const;

  /// Its books, as `decide` has left them. Null if nothing names the queue.
  const ClusterQueueState* queue(const std::string& name) const { return lookup(queues_, name); }
  const NodeCache& node_cache() const { return node_cache_; }

  /// The objects that may need a write, since the last call.
  std::set<Subject> take_stale() { return std::exchange(stale_, {}); }
  /// The write that would bring an object up to date, if any.
  std::optional<SchedulerEdit> status_update(const Subject& subject, Time now) const;

 private:
  struct Entry {
    std::variant<BlockedWorkload, PendingWorkload, ReservingWorkload> state;
    /// Where it waits or holds quota. Null while its LocalQueue is closed.
    ClusterQueueState* queue = nullptr;
    /// Of its LocalQueue, which is kept while it has members.
    LocalQueueUsage::Page* page = nullptr;
    /// What the workload controller was last told.
    std::string topic;
    std::optional<QueueRequirements> requirements;

    const Identity& identity() const;
  };

  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      const std::hash<std::string> hash;
      return hash(key.namespace_) * 31 + hash(key.name);
    }
  };

  // Books.
  void replace(Entry next);
  void enter(Entry& entry, Reservation::State state = Reservation::State::Reserved);
  void leave(Entry& entry);
  void take_place(Entry& entry, Reservation::State state);
  void give_up_place(Entry& entry);
  void count(const Entry& entry, int sign);
  void note_count(const Entry& entry);
  void count_flavors(const Admission& admission, int sign);
  void give_back(const Entry& entry);
  ClusterQueueState& queue_named(const std::string& name);
  void unsettle(ClusterQueueState* queue) {
    if (queue) unsettled_.insert(queue->name);
  }
  static void note_input(const Entry& entry);
  void reroute(const Key& local_queue);
  void replant();
  void uproot(const Subject& member, std::set<Subject>& loose);
  void plant(TreePlan plan, std::set<Subject>& loose);
  void resettle(const std::string& name);
  void recall_preemptors();

  // Decisions.
  CycleContext cycle_context(Time now);
  void run_cycles(const CycleContext& context);
  std::vector<CohortTree*> trees_to_schedule(const CycleContext& context);
  void reserve(const PendingWorkload& pending, Admission admission, Time now);
  void explain(ClusterQueueState& queue, const CycleContext& context);
  void tell(Entry& entry, PendingReason cause);
  void tell_requirements(Entry& entry);

  // Placements.
  void follow_nodes(Time now);
  void follow_pods(const Key& workload, NodeCache::News& news);
  void rebook(Reservation& reservation);
  void offer_room();
  void check_placements();
  void place_provisioned(Entry& entry);
  void mend_placement(Entry& entry, Reservation& reservation);
  void move(Entry& entry, Admission admission);

  // Status.
  bool bears_work(const Subject& subject) const;
  template <class T>
  std::optional<SchedulerEdit> guard(const Objects<T>& objects, const Key& key) const;
  void mark_stale(const Change& change);
  void mark_stale(const CohortTree& tree);

  std::optional<SchedulerEdit> status_update(const ClusterQueue& object, Time now) const;
  std::optional<SchedulerEdit> status_update(const LocalQueue& object, Time now) const;
  std::optional<SchedulerEdit> status_update(const Cohort& object) const;

  Configuration configuration_;
  Catalog catalog_;
  NodeCache node_cache_;
  LocalQueueUsage locals_;
  std::unordered_map<Key, Entry, KeyHash> entries_;
  std::map<std::string, ClusterQueueState> queues_;
  /// By ClusterQueue and by cohort. A tree lives as long as it has a member.
  std::map<Subject, std::pair<std::shared_ptr<CohortTree>, Account>> places_;
  std::set<Subject> terminating_;
  /// What other schedulers keep up to date.
  std::set<Subject> foreign_;
  /// The reservations in each flavor.
  std::map<std::string, std::int64_t> flavor_users_;
  /// Those that have passed their checks, and wait for nodes.
  std::set<Key> unplaced_;
  /// Reservations whose pods are not yet ready.
  std::int64_t unready_ = 0;

  // What has changed since the last `decide`.
  bool started_ = false;
  std::set<Subject> edited_;
  std::set<std::string> gained_;
  bool admission_blocked_ = false;
  std::set<std::string> unsettled_;
  std::set<Key> untold_;
  /// Reservations whose placement may need work.
  std::set<Key> unchecked_;
  /// One for each LocalQueue that the present pass has reserved for, so that its counts are noted once.
  std::map<const LocalQueueUsage::Page*, const Entry*> reserved_;
  std::set<Subject> stale_;
  std::vector<Decision> decisions_;
};

}  // namespace oncue
