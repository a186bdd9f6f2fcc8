#pragma once

#include <set>

#include "core/model/object.hpp"
#include "core/topology/load.hpp"

namespace oncue {

/// Chooses Nodes for the Pods of Jobs, in place of kube-scheduler.
class Binder {
 public:
  /// Tracks bound Pods. Returns the Jobs with an unbound Pod for which there may now be room.
  std::set<Key> observe(const Change& change);
  /// Returns the first Node that suits the Pod and has room, and reserves that room. Empty if there is none.
  std::string choose(const Pod& pod, const Objects<Node>& nodes);

 private:
  void bind(const Key& pod, const std::string& node, const Load& load);
  bool unbind(const Key& pod);

  std::map<Key, std::pair<std::string, Load>> bindings_;
  Loads taken_;
  std::set<Key> waiting_jobs_;
};

}  // namespace oncue
