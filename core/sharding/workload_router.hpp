#pragma once

#include <bitset>
#include <functional>

#include "core/quota/decisions.hpp"
#include "core/sharding/partitioning.hpp"

namespace oncue {

/// Routes messages between the workload controllers and the schedulers, so that a scheduler can be replaced, or
/// hand a cohort tree to another, while decisions are in flight.
///
/// It tracks each workload's state, including decisions that were forwarded but are not stored yet. A new owner
/// starts from this state. Otherwise it could hand out quota that its predecessor has just reserved. A workload
/// gets a new revision when its owner changes, so the old owner's later decisions are dropped.
class WorkloadRouter {
 public:
  /// Callbacks that send to a scheduler. Each takes the scheduler's number.
  struct Outlets {
    std::function<void(std::uint32_t, std::vector<Change>)> news;
    std::function<void(std::uint32_t, const Key&, const WorkloadState&)> state;
    /// The scheduler then decides nothing until `caught_up`.
    std::function<void(std::uint32_t, Reassignment)> reassign;
    std::function<void(std::uint32_t)> caught_up;
  };

  /// With `unpartitioned`, scheduler 0 owns everything.
  WorkloadRouter(const Split& split, bool unpartitioned, Outlets outlets);

  /// Takes changes of the kinds that schedulers read. The first call must have every object.
  void observe(const std::vector<Change>& changes);
  /// Numbers Workloads in the order in which they appear, for `Rank::arrival`. Each of several workload
  /// controllers sees only its own Workloads, so none of them can.
  void note_arrivals(const std::vector<Change>& changes);

  /// The scheduler is sent all objects and workloads, once the store and every workload controller have
  /// reported theirs.
  void add_scheduler(std::uint32_t scheduler);
  void remove_scheduler(std::uint32_t scheduler);
  /// Forgets the workloads of one workload controller. Every scheduler must be removed too, or it would keep
  /// reservations that this controller never stored.
  void remove_workload_controller(std::uint32_t writer);

  void update(const Key& workload, WorkloadState state);
  void workload_controller_caught_up(std::uint32_t writer);

  /// The decision to forward, with the workload controller's revision in its ticket. Empty if it is stale, or
  /// not that scheduler's to make.
  std::optional<Decision> forward_decision(std::uint32_t scheduler, Decision decision);
  bool owns(std::uint32_t scheduler, const Subject& subject) const;

  /// Records that a scheduler has failed on a pending workload, a ClusterQueue or a cohort. From the second
  /// time it returns true, and the workload, or the whole cohort tree, is not scheduled until it changes.
  bool blame(const Subject& culprit);
  /// The `Unfit` decision that says why a workload which `blame` has left out stays pending.
  std::optional<Decision> notice_for(const Subject& culprit, const std::string& failure) const;

 private:
  /// A set of schedulers, by number.
  using Audience = std::bitset<Split::most_parts>;

  struct Entry {
    WorkloadState state;
    /// The revision that the workload controller gave it.
    std::uint64_t writer_revision = 0;
    std::uint32_t owner = 0;
    Audience audience;
  };

  bool take_in(const Change& change, bool& repartition);
  std::vector<Change> changes_for(std::uint32_t scheduler, const std::vector<Change>& changes) const;
  void route(const Key& key, Entry& entry, Audience told);
  void route_anew();
  void tell(std::uint32_t scheduler, const Key& key, const Entry& entry) const;
  void initialise_new_schedulers();
  Subject blamed_for(const Subject& subject) const;
  bool is_left_out(const Subject& subject) const;

  Split split_;
  std::uint32_t partitions_;
  Outlets outlets_;
  bool synced_ = false;
  std::map<Subject, Object> objects_;
  Catalog catalog_;
  Partitioning partitioning_;
  std::map<Key, Entry> entries_;
  std::uint64_t last_revision_ = 0;
  /// `Rank::arrival` by UID.
  std::map<std::string, std::uint64_t> arrivals_;
  std::uint64_t last_arrival_ = 0;
  std::set<std::uint32_t> writers_caught_up_;
  Audience present_;
  Audience initialised_;
  std::map<Subject, int> blames_;
  bool pardoned_ = false;
};

}  // namespace oncue
