#pragma once

#include <set>

#include "core/model/workload.hpp"

namespace oncue {

struct TraceJob {
  std::string name;
  /// Its LocalQueue.
  Key queue;
  /// Since the trace's time zero, which is 1970 if the trace has dates.
  Duration submit{};
  Duration run_time{};
  std::int32_t pods = 1;
  std::int32_t priority = 0;
  Ref<Resources> per_pod;
  std::size_t line = 0;
  std::optional<std::int32_t> limit_seconds;
  /// Empty if the trace names none.
  std::string user;
  /// If it is set, `fitted` takes `priority` from it.
  std::string priority_class;
  Ref<TopologyRequest> topology;
  /// It had not ended when the trace was written, so `run_time` is only how long it had run by then.
  bool runs_on = false;
};

/// A time limit in whole seconds, rounded up. Empty for one so long that it is no limit.
std::optional<std::int32_t> as_limit(Duration span);

/// Lets jobs with equal requests share one copy of them.
class RequestPool {
 public:
  Ref<Resources> intern(const Resources& requests);

 private:
  std::map<Resources, Ref<Resources>> known_;
};

/// A list of jobs with their submit times and run times, for `oncue simulate` to replay.
struct Trace {
  /// In the order of the file.
  std::vector<TraceJob> jobs;
  bool has_dates = false;
  /// The trace comes from another system, such as Slurm, so its queue and resource names may differ from the
  /// cluster's.
  bool is_foreign = false;
  /// Warnings for the user about what was skipped or guessed.
  std::vector<std::string> notes;
};

struct TraceOptions {
  /// For a column that oncue reads, or a resource: what the file calls it. Empty if it is not to be read.
  Labels columns;
  /// What the queues have quota for, or a transformation takes. A CSV column of such a name is a resource.
  std::set<std::string> resources;
  /// Every job goes to one queue, so the trace need name none.
  bool has_one_queue = false;
};

/// Reads a CSV file, the Standard Workload Format or the output of `sacct --parsable2`, and tells which by its
/// content. Throws BadInput, which names the line.
Trace parse_trace(const std::string& bytes, const TraceOptions& options = {});

}  // namespace oncue
