#pragma once

#include "core/explain/phase.hpp"
#include "core/explain/viewer.hpp"

// What `oncue queue` and the dashboard list.
namespace oncue {

/// Each filter that is empty lets all pass.
struct JobQuery {
  enum class Order { Place, Job, Queue, User, Size, Age, Priority, State };

  std::string namespace_name;
  /// The name of a LocalQueue, a ClusterQueue or a cohort.
  std::string queue;
  std::string user;
  /// Words that must all be in the job's kind, namespace, name, user or worker, in any letter case. A search
  /// also finds Jobs that are in no queue.
  std::string search;
  std::set<Phase> phases;
  /// Only those whose LocalQueue or ClusterQueue does not exist.
  bool is_for_strays = false;
  Order order = Order::Place;
  bool descends = false;
};

/// Reads a list such as "waiting,running". "waiting" includes the phase `Reserved`, and "all" is every phase.
/// Throws BadInput.
std::set<Phase> parse_phases(std::string_view text);
/// Throws BadInput.
JobQuery::Order parse_order(std::string_view text);

struct JobRow {
  /// Null for a Job that has none, and for an incomplete Pod group. `key` is then of the Job or the first Pod.
  Ref<Workload> workload;
  std::string_view kind = Workload::kind;
  Key key;
  std::string title;
  Phase phase = Phase::Finished;
  std::string cluster_queue;
  /// In its ClusterQueue's line, from 1. Zero if it is not in line.
  std::size_t position = 0;
  std::string user;
  Time created;
  std::int32_t priority = 0;
  std::int64_t pods = 0;
  /// Of all its Pods, in the resource that says most: a device, or else CPUs.
  std::string resource;
  Quantity amount;
  std::optional<Time> expected_start;
  /// Known only after a forecast: it would wait even in an idle cluster, and whether for good.
  bool waits_when_idle = false;
  bool never_fits = false;
};

/// Only the viewer's own jobs.
std::vector<JobRow> list_jobs(const ClusterView& view, const Viewer& viewer, const JobQuery& query);

/// A device if there is one, or else CPUs, or else any. Empty if all amounts are zero.
std::string main_resource_of(const Resources& amounts);

}  // namespace oncue
