#pragma once

#include <map>
#include <set>
#include <string>

namespace oncue {

/// Records which workload has displaced which, by UID: by preempting it, or by taking its place as a StrictFIFO
/// queue's preemptor. It is cleared when the cohort tree's workloads or queues are changed from outside.
///
/// It keeps workloads from preempting each other for ever. A preemptor is admitted unless it is displaced, so
/// endless preemption would need a cycle of workloads that displace one another. Preemption within a
/// ClusterQueue always goes down the order of rank, so it forms no cycle by itself. Every other displacement is
/// refused if its loser has displaced its winner, directly or through others.
class PreemptionHistory {
 public:
  void record(const std::string& winner, const std::string& loser) { displacers_[loser].insert(winner); }
  void clear() { displacers_.clear(); }

  /// The workloads that `preemptor` may not displace, because they have displaced it, directly or through
  /// others.
  std::set<std::string> protected_from(const std::string& preemptor) const {
    std::set<std::string> found;
    collect(preemptor, found);
    return found;
  }

 private:
  void collect(const std::string& loser, std::set<std::string>& found) const {
    const auto at = displacers_.find(loser);
    if (at == displacers_.end()) return;
    for (const auto& displacer : at->second) {
      if (found.insert(displacer).second) collect(displacer, found);
    }
  }

  std::map<std::string, std::set<std::string>> displacers_;
};

}  // namespace oncue
