#pragma once

#include <unordered_map>

#include "core/topology/change_log.hpp"
#include "core/topology/load.hpp"

namespace oncue {

/// Which workloads count as taking up room on the nodes. With `Empty`, none does.
enum class View {
  /// Those that hold room now, and the preemptors that room is held for.
  Now,
  /// Those that will hold room once the evictions under way are over.
  Planned,
  /// Only those that hold room now.
  Actual,
  Empty,
};

/// The allocatable, booked and free resources of every node. All flavors share it, so a node in two flavors is
/// counted once.
class NodeLedger {
 public:
  struct Cell {
    /// Allocatable, less `Unbooked::staying`.
    Quantity capacity;
    Quantity planned;
    Quantity actual;
  };

  /// The pods that are booked on one port of a node.
  struct PortCell {
    std::int64_t trial = 0;
    std::int64_t planned = 0;
    std::int64_t actual = 0;

    bool operator==(const PortCell&) const = default;
  };

  /// The requests of a node's Pods that no `Booking` covers.
  struct Unbooked {
    Load staying;
    /// Pods that are expected to go. `View::Planned` ignores them, so that nothing is evicted for room that is
    /// about to be free.
    Load leaving;

    bool operator==(const Unbooked&) const = default;
  };

  /// One resource, by node.
  class Column {
   public:
    Quantity free(NodeIndex node, View view) const {
      if (view == View::Now) return free_now_[node];
      if (view == View::Actual) return cells_[node].capacity - cells_[node].actual - leaving_[node];
      return cells_[node].capacity - (view == View::Planned ? cells_[node].planned : Quantity{});
    }
    /// What is booked both now and once the evictions under way are over.
    Quantity kept(NodeIndex node) const { return std::min(cells_[node].planned, cells_[node].actual); }

   private:
    friend NodeLedger;
    void add(NodeIndex node, const Cell& change);
    void set_unbooked(NodeIndex node, Quantity capacity, Quantity leaving);
    void resize(std::size_t nodes);

    std::vector<Cell> cells_;
    std::vector<Quantity> leaving_;
    /// Free room in `View::Now`. It is a separate array because most searches read only this, for every node.
    std::vector<Quantity> free_now_;
  };

  /// Facts about a Node that every search needs, copied here so that it need not read the object.
  struct Marks {
    bool takes_pods = false;
    bool tainted = false;
  };

  std::optional<NodeIndex> find(const std::string& name) const;
  /// Null once the Node is deleted.
  const Ref<Node>& node(NodeIndex index) const { return nodes_[index]; }
  Marks marks(NodeIndex index) const { return marks_[index]; }
  std::size_t size() const { return nodes_.size(); }
  /// Null if no node has ever offered the resource.
  Column* column(const std::string& resource);

  /// A closed node takes no new pods, like a cordoned one.
  void set_closed(NodeIndex node, bool closed);
  NodeIndex put(const Ref<Node>& node);
  void remove(const std::string& name);
  /// Lets new nodes take the indexes of those removed so far. Any booking on a removed node must be released
  /// before the next `put`, or the new node would inherit it.
  void recycle();

  /// Counts Pods in or, with a `sign` of -1, out. The node need not exist yet.
  void count_pods(const std::string& node, const Unbooked& pods, int sign);

  void add(NodeIndex node, Column& column, const Cell& change);
  void add(NodeIndex node, const HostPort& port, const PortCell& change);
  bool are_free(NodeIndex node, const std::vector<HostPort>& ports, View view) const;
  /// Like `Column::kept`, for a host port.
  std::int64_t kept(NodeIndex node, const HostPort& port) const;

  /// Every change of a node's free room, including those that a search makes and undoes.
  const ChangeLog& changes() const { return changes_; }
  /// The nodes on which a Pod or a workload has really given up room.
  ChangeLog freed;

 private:
  void refresh_capacity(NodeIndex index);

  std::vector<Ref<Node>> nodes_;
  std::vector<Marks> marks_;
  std::unordered_map<std::string, NodeIndex> indexes_;
  std::map<std::string, Column> columns_;
  /// Not in columns, because each job may choose another port.
  std::unordered_map<NodeIndex, std::map<HostPort, PortCell>> ports_;
  std::map<std::string, Unbooked> unbooked_;
  std::vector<NodeIndex> removed_;
  std::vector<NodeIndex> spare_;
  ChangeLog changes_;
};

}  // namespace oncue
