#pragma once

#include <cstdint>
#include <list>
#include <vector>

namespace oncue {

using NodeIndex = std::uint32_t;

/// Tells any number of readers which nodes have changed since each last looked. It keeps only a node's latest
/// change, so it never outgrows the cluster.
class ChangeLog {
 public:
  using Version = std::uint64_t;

  Version version() const { return version_; }

  void note(NodeIndex node) {
    while (places_.size() <= node)
      places_.push_back(latest_first_.insert(latest_first_.end(), {static_cast<NodeIndex>(places_.size())}));
    places_[node]->version = ++version_;
    latest_first_.splice(latest_first_.begin(), latest_first_, places_[node]);
  }

  template <class Visit>
  void for_each_since(Version seen, Visit visit) const {
    for (auto at = latest_first_.begin(); at != latest_first_.end() && at->version > seen; ++at)
      visit(at->node);
  }

 private:
  struct Entry {
    NodeIndex node = 0;
    Version version = 0;
  };

  std::list<Entry> latest_first_;
  std::vector<std::list<Entry>::iterator> places_;
  Version version_ = 0;
};

}  // namespace oncue
