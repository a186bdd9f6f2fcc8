#pragma once

#include "core/lifecycle/transition.hpp"
#include "core/model/write_refusal.hpp"

namespace oncue {

/// All that the workload controller knows of one workload: the stored object, its `Intent`, and what the
/// scheduler was last told. It drops each decision or report whose `Ticket` or `Basis` is stale.
class Tracker {
 public:
  Tracker(Ref<Workload> workload, std::uint64_t arrival)
      : workload_(std::move(workload)),
        arrival_(arrival),
        attempt_began_(workload_->metadata.resource_version) {}

  const Workload& workload() const { return *workload_; }
  const Ref<Workload>& shared_workload() const { return workload_; }
  /// Whether the scheduler has given it quota that is not stored yet.
  bool has_unstored_reservation() const { return intent_.reservation && !workload_->status.reserved(); }
  WorkloadState state(const Configuration& configuration) const;

  /// Takes a newer copy of the same object, and returns the one before.
  Ref<Workload> observe(Ref<Workload> workload);
  /// Returns false if the decision is stale.
  bool take(const Decision& decision);
  void take(const JobReport& report);
  void take(const Verdict& verdict);
  void take(const Dispatch& dispatch);
  /// The value of the workload's priority class. Empty if it has no class, or the class is unknown.
  void take_priority(std::optional<std::int32_t> priority);
  /// `refusal` is null unless the API server is refusing the workload's writes.
  void take_refusal(const WriteRefusal* refusal, Time now);

  /// Recomputes `state()`, and returns true if the scheduler must be told of it. A change drops any reservation
  /// that is not stored yet, and the scheduler then frees that quota. So it must not be called while the
  /// outcome of a write is unknown: the scheduler could free a reservation that was in fact stored.
  bool refresh_state(const FootprintInputs& inputs, const Configuration& configuration,
                     const Relatives& relatives = {});
  /// Call `refresh_state` first, which computes the footprint that this uses.
  Transition next_step(const Configuration& configuration, Time now, const Relatives& relatives = {}) const;

 private:
  /// Most workloads are pending, and their state follows from these two, which are kept anyway.
  struct ToldPending {
    Ref<Workload> workload;
    Ref<Footprint> footprint;
  };

  Identity identity_in(const Workload& workload, const Configuration& configuration,
                       const Relatives& relatives = {}) const;
  bool is_current(const Basis& basis) const;
  WorkloadState state_of(const FootprintInputs& inputs, const Configuration& configuration,
                         const Relatives& relatives) const;
  Ticket ticket() const { return {workload_->metadata.key(), workload_->metadata.uid, revision_}; }

  Ref<Workload> workload_;
  std::uint64_t arrival_;
  std::uint64_t revision_ = 0;
  /// The resourceVersion at which the workload was seen to gain or lose quota. Older reports are dropped. It
  /// starts as the first version seen, because after a restart an older one may be from an earlier attempt.
  Version attempt_began_;
  /// The same for the last change of its pod sets, by which a `Reclaim` is dropped.
  Version resized_at_{};
  Intent intent_;
  /// Null for `std::monostate`.
  std::variant<Ref<WorkloadState>, ToldPending> told_;
  /// Empty while the workload holds quota, and once it has finished.
  std::optional<Footprint::Measurement> measurement_;
};

}  // namespace oncue
