#pragma once

#include "core/topology/fleet.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

/// Room that is taken on nodes for as long as this lives.
///
/// What is placed in a domain of several nodes is spread over them, so that every flavor that shares one of
/// them sees it.
class Booking {
 public:
  /// The ledgers in which it counts. A trial counts in every view.
  struct Presence {
    bool planned = false;
    bool actual = false;
    bool trial = false;
  };

  Booking() = default;
  Booking(Fleet& fleet, Presence presence) : fleet_(&fleet), presence_(presence) {}
  Booking(Booking&& other) noexcept { swap(other); }
  Booking& operator=(Booking&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Booking() { apply(-1); }

  /// `view` says which room to fill first, where a domain has several nodes.
  void add(const std::string& flavor, const NodeNeeds& needs, const Placement& placement, View view);
  void set_planned(bool planned);

  bool is_touched_by(const Fleet::News& news) const;

 private:
  struct Entry {
    NodeLedger::Column* column;
    NodeIndex node;
    Quantity amount;
  };

  void swap(Booking& other) noexcept;
  void spread(NodeLedger::Column& column, const NodeIndexes& nodes, Quantity amount, View view);
  void apply(const Entry& entry, int sign) const;
  void apply(int sign) const;

  Fleet* fleet_ = nullptr;
  Presence presence_;
  /// The values of the lowest domains that it lies in.
  std::vector<std::string> domains_;
  std::vector<Entry> entries_;
};

}  // namespace oncue
