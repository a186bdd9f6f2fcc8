#pragma once

#include "core/topology/node_cache.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

class DomainCapacity;

/// The resources and host ports that a workload's placement takes in the `NodeLedger`. Destroying it frees
/// them.
///
/// In a domain of several nodes, Pods that are bound are booked on their own nodes. The rest is spread over the
/// nodes that the pods may use, so that every flavor that shares one of those nodes sees it.
class Booking {
 public:
  /// Where the booking counts: in `View::Planned`, in `View::Actual`, or both. A `trial` booking, which a
  /// search makes for the pod sets that it has placed so far, counts in every view.
  struct Presence {
    bool planned = false;
    bool actual = false;
    bool trial = false;
  };

  /// `Ending` is for room that the workload is giving up. It never counts as planned.
  enum class Lifetime { Lasting, Ending };

  Booking() = default;
  /// With `presence.actual`, the booking accounts for the Pods of `workload`, so `BoundPods` does not count
  /// them again.
  Booking(NodeCache& node_cache, Presence presence, Key workload = {})
      : node_cache_(&node_cache), presence_(presence), workload_(std::move(workload)) {}
  Booking(Booking&& other) noexcept { swap(other); }
  Booking& operator=(Booking&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Booking();

  /// Where a domain has several nodes, the room that is free in `view` is filled first.
  void add(const std::string& flavor, const NodeNeeds& needs, const Placement& placement, View view,
           Lifetime lifetime = Lifetime::Lasting);
  void set_planned(bool planned);
  /// Enters the booking's nodes in `NodeLedger::freed`. Destroying a workload's booking does that too.
  void note_freed() const;

  /// A node may be listed more than once.
  NodeIndexes nodes() const;
  /// What is booked on each node. It is recorded only with `Presence::actual`.
  const Loads& loads() const { return loads_; }
  /// The label values of the lowest domains that the booking uses.
  const std::vector<std::string>& domains() const { return domains_; }
  bool is_touched_by(const NodeCache::News& news) const;
  /// Whether the booked nodes depend on where the Pods are bound, as when a domain has several nodes.
  bool follows_pods() const { return follows_pods_; }
  /// Whether one of the booking's nodes is overbooked, now or once the evictions under way are over.
  bool overfills() const;

 private:
  friend class PromisedRoom;

  struct Entry {
    NodeLedger::Column* column;
    NodeIndex node;
    Lifetime lifetime;
    Quantity amount;
  };

  struct PortEntry {
    HostPort port;
    NodeIndex node;
    Lifetime lifetime;
    std::int64_t pods;
  };

  void swap(Booking& other) noexcept;
  void follow_pods(const NodeIndexes& nodes, Load& rest, Lifetime lifetime);
  void book_whole_pods(const NodeIndexes& nodes, const DomainCapacity& capacity, const Load& one, Load& rest,
                       Lifetime lifetime);
  void spread(const NodeIndexes& nodes, Load& rest, View view, Lifetime lifetime);
  void take(NodeIndex node, const Load& load, Lifetime lifetime);
  void apply(const Entry& entry, int sign) const;
  void apply(const PortEntry& entry, int sign) const;
  void apply(int sign) const;

  NodeCache* node_cache_ = nullptr;
  Presence presence_;
  Key workload_;
  bool follows_pods_ = false;
  std::vector<std::string> domains_;
  std::vector<Entry> entries_;
  std::vector<PortEntry> ports_;
  Loads loads_;
};

}  // namespace oncue
