#pragma once

#include <bitset>
#include <functional>

#include "core/quota/decisions.hpp"
#include "core/sharding/partitioning.hpp"

namespace oncue {

/// Stands between the workload controllers and the schedulers, so that a scheduler can be replaced, or hand a
/// tree to another, while decisions are on their way.
///
/// It keeps each workload's standing with the decisions that it has let through already applied, which is what
/// a new owner must start from. It gives a workload a new revision when its owner changes, so no decision of
/// the old owner passes after that.
class Dispatcher {
 public:
  /// Each takes the number of a scheduler.
  struct Outlets {
    std::function<void(std::uint32_t, std::vector<Change>)> news;
    std::function<void(std::uint32_t, const Key&, const WorkloadState&)> state;
    /// The scheduler then decides nothing until `caught_up`.
    std::function<void(std::uint32_t, Reassignment)> reassign;
    std::function<void(std::uint32_t)> caught_up;
  };

  /// With `unpartitioned`, the first scheduler owns everything.
  Dispatcher(const Split& split, bool unpartitioned, Outlets outlets);

  /// The store's news of the kinds that schedulers read. The first call has every object.
  void observe(const std::vector<Change>& changes);
  /// The store's news of Workloads. Several workload controllers cannot tell which came first, so this does.
  void note_arrivals(const std::vector<Change>& changes);

  /// It is told everything, once that is known.
  void add_scheduler(std::uint32_t scheduler);
  void remove_scheduler(std::uint32_t scheduler);
  /// Every scheduler must be unseated with it.
  void remove_writer(std::uint32_t writer);

  void update(const Key& workload, WorkloadState state);
  void writer_caught_up(std::uint32_t writer);

  /// The decision in the workload controller's terms, unless it is stale or not that scheduler's to make.
  std::optional<Decision> pass(std::uint32_t scheduler, Decision decision);
  bool owns(std::uint32_t scheduler, const Subject& subject) const;

  /// For when a scheduler has failed over a waiting workload, a ClusterQueue or a cohort. From the second time,
  /// schedulers go on without the workload, or the whole tree, until that changes, and this returns true.
  bool blame(const Subject& culprit);
  /// Tells a workload that was left out why it waits.
  std::optional<Decision> notice_for(const Subject& culprit, const std::string& failure) const;

 private:
  using Audience = std::bitset<Split::most_parts>;

  struct Entry {
    WorkloadState state;
    /// The revision that the workload controller gave it.
    std::uint64_t writer_revision = 0;
    std::uint32_t owner = 0;
    Audience audience;
  };

  bool take_in(const Change& change, bool& repartition);
  std::vector<Change> news_for(std::uint32_t scheduler, const std::vector<Change>& changes) const;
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
  /// By UID.
  std::map<std::string, std::uint64_t> arrivals_;
  std::uint64_t last_arrival_ = 0;
  std::set<std::uint32_t> writers_caught_up_;
  Audience present_;
  Audience initialised_;
  std::map<Subject, int> blames_;
  bool pardoned_ = false;
};

}  // namespace oncue
