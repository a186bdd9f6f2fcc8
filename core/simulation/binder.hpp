#pragma once

#include <set>

#include "core/model/object.hpp"
#include "core/topology/load.hpp"

namespace oncue {

/// Chooses nodes for the Pods of Jobs, as a cluster's scheduler would.
class Binder {
 public:
  /// Reads Pods. Returns the Jobs that have a Pod for which there may now be room.
  std::set<Key> observe(const Change& change);
  /// The first node that suits the Pod and has room for it, which is kept for it from now on. Empty if there is
  /// none.
  std::string choose(const Pod& pod, const Objects<Node>& nodes);

 private:
  void bind(const Key& pod, const std::string& node, const Load& load);
  bool unbind(const Key& pod);

  std::map<Key, std::pair<std::string, Load>> bindings_;
  Loads taken_;
  std::set<Key> waiting_jobs_;
};

}  // namespace oncue
