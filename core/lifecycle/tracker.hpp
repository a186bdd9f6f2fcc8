#pragma once

#include "core/lifecycle/transition.hpp"
#include "core/model/write_refusal.hpp"

namespace oncue {

/// All that the workload controller knows of one workload: the stored object, what is intended for it, and what
/// the scheduler was last told. It drops each decision and report whose basis no longer holds.
class Tracker {
 public:
  Tracker(Ref<Workload> workload, std::uint64_t arrival)
      : workload_(std::move(workload)),
        arrival_(arrival),
        attempt_began_(workload_->metadata.resource_version) {}

  const Workload& workload() const { return *workload_; }
  const WorkloadState& state() const { return state_; }

  /// Takes a newer copy of the same object, and returns the one before.
  Ref<Workload> observe(Ref<Workload> workload);
  void take(const Decision& decision);
  void take(const JobReport& report);
  void take(const Verdict& verdict);
  /// The value of its class. Empty if that is unknown, or if it has none.
  void take_priority(std::optional<std::int32_t> priority);
  /// How its writes fare. `refusal` is null if they are not being refused.
  void take_refusal(const WriteRefusal* refusal, Time now);

  /// True if the scheduler must be told of `state()`. For a reservation not yet stored, that is the refusal.
  /// It must not be called while the outcome of a write is unknown, or a stored reservation could be refused.
  bool refresh_state(const FootprintInputs& inputs, const Configuration& configuration);
  /// Follows `refresh_state`.
  Transition next_step(const Configuration& configuration, Time now) const;

 private:
  bool is_current(const Basis& basis) const;
  WorkloadState state_of(const FootprintInputs& inputs, const Configuration& configuration) const;
  Ticket ticket() const { return {workload_->metadata.key(), workload_->metadata.uid, revision_}; }

  Ref<Workload> workload_;
  std::uint64_t arrival_;
  std::uint64_t revision_ = 0;
  /// The version at which it was seen to have gained or lost quota, or else was first seen: after a restart, an
  /// older copy may be of an earlier attempt.
  Version attempt_began_;
  Intent intent_;
  WorkloadState state_;
  /// Empty while it holds quota, and once it has finished.
  std::optional<Footprint::Measurement> measurement_;
};

}  // namespace oncue
