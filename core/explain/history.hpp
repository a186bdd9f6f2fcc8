#pragma once

#include <deque>

#include "core/explain/cluster_view.hpp"
#include "core/model/notice.hpp"

// What has happened to a Workload. A condition's time is that of the last change of its status, and its message
// may be of a later event, so only some conditions tell when their message came true.
namespace oncue {

struct HistoryEntry {
  Time time;
  Notice notice;
};

/// The latest things that were seen to happen to all Workloads.
class History {
 public:
  /// `view` must not include `change` yet.
  void observe(const Change& change, const ClusterView& view, Time now);
  /// Oldest first. What happened before the entries in memory is filled in from the Workload, as far as that
  /// shows it.
  std::vector<HistoryEntry> of(const Workload& workload) const;

 private:
  std::deque<std::pair<std::string, HistoryEntry>> entries_;
};

/// The last time that a workload lost its quota.
struct Eviction {
  /// When it was told to stop. Empty if the Workload no longer shows that.
  std::optional<Time> time;
  /// The attempt that it ended: when that got its quota, and when it gave it back.
  std::optional<Time> reserved;
  std::optional<Time> released;
  std::string reason;
  std::string message;
  /// Empty if there was none, or if it has gone.
  std::optional<Key> preemptor;
  /// Empty if there was none.
  std::string preemptor_queue;
  std::int64_t count = 0;

  /// Takes `time` from an Event or a `HistoryEntry`, if that is of this eviction.
  void learn_time(std::string_view event_reason, Time event_time);
};

std::optional<Eviction> last_eviction_of(const ClusterView& view, const Workload& workload);

}  // namespace oncue
