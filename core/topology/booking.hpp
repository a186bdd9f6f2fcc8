#pragma once

#include "core/topology/node_cache.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

class DomainCapacity;

/// Room that is taken on nodes for as long as this lives.
///
/// What is placed in a domain of several nodes is booked where the workload's Pods are bound. The rest is
/// spread over the nodes that the pods may use, so that every flavor that shares one of them sees it.
class Booking {
 public:
  /// The ledgers in which it counts. A trial counts in every view.
  struct Presence {
    bool planned = false;
    bool actual = false;
    bool trial = false;
  };

  /// Room that the workload is giving up never counts as planned.
  enum class Lifetime { Lasting, Ending };

  Booking() = default;
  /// An actual booking covers the Pods of `workload`.
  Booking(NodeCache& node_cache, Presence presence, Key workload = {})
      : node_cache_(&node_cache), presence_(presence), workload_(std::move(workload)) {}
  Booking(Booking&& other) noexcept { swap(other); }
  Booking& operator=(Booking&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Booking();

  /// `view` says which room to fill first, where a domain has several nodes.
  void add(const std::string& flavor, const NodeNeeds& needs, const Placement& placement, View view,
           Lifetime lifetime = Lifetime::Lasting);
  void set_planned(bool planned);

  /// Empty unless it is actual.
  const Loads& loads() const { return loads_; }
  /// The values of the lowest domains that it lies in.
  const std::vector<std::string>& domains() const { return domains_; }
  bool is_touched_by(const NodeCache::News& news) const;
  /// Whether the nodes that it takes depend on where the Pods are bound.
  bool follows_pods() const { return follows_pods_; }
  /// Whether more is booked, now or once the evictions are over, on one of its nodes than that has.
  bool overfills() const;

 private:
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
