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
  /// `view` must not include `change` yet.
  void observe(const Change& change, const ClusterView& view, Time now);
  /// Oldest first. Entries that are no longer in memory are filled in from the Workload's conditions.
  Json of(const Workload& workload) const;

 private:
  struct Entry {
    std::string uid;
    Time time;
    Notice notice;
  };

  std::deque<Entry> entries_;
};

/// One page of a ClusterQueue's workloads: the pending ones in queue order, and then the others. Throws
/// BadInput.
Json list_workloads(const RequestTarget& target, const ClusterView& view, Time now);

/// A row for each resource of each Budget.
Json list_budgets(const ClusterView& view);

}  // namespace oncue
