#pragma once

#include <deque>

#include "core/explain/cluster_view.hpp"
#include "core/model/notice.hpp"
#include "core/schema/json.hpp"
#include "core/schema/request_target.hpp"
#include "messages/http.hpp"

// What the dashboard's page reads.
namespace oncue {

/// The latest things that have happened to workloads.
class History {
 public:
  /// The view is as it was before the change.
  void observe(const Change& change, const ClusterView& view, Time now);
  /// Oldest first. What is no longer remembered is filled in from the conditions.
  Json of(const Workload& workload) const;

 private:
  struct Entry {
    std::string uid;
    Time time;
    Notice notice;
  };

  std::deque<Entry> entries_;
};

/// One page of a ClusterQueue's workloads: its line, and then the rest. Throws BadInput.
Json list_workloads(const RequestTarget& target, const ClusterView& view);

}  // namespace oncue
