#pragma once

#include "core/topology/booking.hpp"

namespace oncue {

/// The room on nodes that a workload will take at some later time, and what those nodes will have to spare
/// then.
class PromisedRoom {
 public:
  PromisedRoom() = default;
  /// `View::Planned` must show the nodes as they will be at that time, and `booking` must count only there. It
  /// is then taken out again.
  explicit PromisedRoom(Booking booking);

  bool empty() const { return booking_.entries_.empty(); }
  /// For looking at the nodes at a time when the workload runs.
  void set_planned(bool planned) { booking_.set_planned(planned); }
  /// For a workload that will still run at that time.
  void deduct(const Booking& other);
  /// While the result lives, the nodes offer no more than they can spare.
  Booking withhold() const;

 private:
  Booking booking_;
  std::map<std::pair<NodeIndex, NodeLedger::Column*>, Quantity> spare_;
};

}  // namespace oncue
