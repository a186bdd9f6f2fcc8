#pragma once

#include <algorithm>
#include <unordered_map>

#include "core/model/nodes.hpp"

namespace oncue {

using NodeIndex = std::uint32_t;

/// Which workloads' room counts as taken.
enum class View {
  /// Those that hold it now, and the preemptors that it is held for.
  Now,
  /// Those that will hold it once the evictions under way are over.
  Planned,
  Empty,
};

/// The room on every node. Flavors are only views of it, so a node in two flavors is counted once.
class NodeLedger {
 public:
  struct Cell {
    /// Allocatable, less the pods that oncue did not place.
    Quantity capacity;
    Quantity planned;
    Quantity actual;

    Quantity free(View view) const {
      if (view == View::Empty) return capacity;
      return capacity - (view == View::Now ? std::max(planned, actual) : planned);
    }
  };
  /// One resource, by node.
  using Column = std::vector<Cell>;

  struct Row {
    /// Null once the node is gone.
    Ref<Node> node;
    // Copied out, so that a search over all nodes seldom has to follow the pointer.
    bool takes_pods = false;
    bool tainted = false;
  };

  std::optional<NodeIndex> find(const std::string& name) const;
  const Row& operator[](NodeIndex index) const { return rows_[index]; }
  const std::vector<Row>& rows() const { return rows_; }
  /// Null if no node has ever offered the resource.
  Column* column(const std::string& resource);

  NodeIndex put(const Ref<Node>& node);
  void remove(const std::string& name);
  /// Lets new nodes take the rows of those removed so far. Nothing may be booked on them any more.
  void recycle();

  /// Counts a pod that oncue did not place in or, with a `sign` of -1, out. The node need not exist yet.
  void count_other_pod(const std::string& node, const Resources& requests, int sign);

 private:
  void refresh_capacity(NodeIndex index);

  std::vector<Row> rows_;
  std::unordered_map<std::string, NodeIndex> indexes_;
  std::map<std::string, Column> columns_;
  std::map<std::string, Resources> other_pods_;
  std::vector<NodeIndex> removed_;
  std::vector<NodeIndex> spare_;
};

}  // namespace oncue
