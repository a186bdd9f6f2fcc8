#pragma once

#include <vector>

#include "core/model/metadata.hpp"
#include "core/model/quantity.hpp"

namespace oncue {

struct TraceJob {
  std::string name;
  /// Its LocalQueue.
  Key queue;
  /// On the trace's clock, which for dates began in 1970.
  Duration submit{};
  Duration run_time{};
  std::int32_t pods = 1;
  std::int32_t priority = 0;
  Ref<Resources> per_pod;
  std::size_t line = 0;
};

/// Lets the jobs that ask for the same share one copy of it.
class RequestPool {
 public:
  Ref<Resources> intern(const Resources& requests);

 private:
  std::map<Resources, Ref<Resources>> known_;
};

struct Trace {
  /// In the order of the file.
  std::vector<TraceJob> jobs;
  bool has_dates = false;
  /// It comes from another system, so its queues and resources need not be named as here.
  bool is_foreign = false;
  /// What was passed over.
  std::vector<std::string> notes;
};

/// Reads a CSV file, the Standard Workload Format or the output of `sacct --parsable2`, and tells which by its
/// content. Throws BadInput, which names the line.
Trace parse_trace(const std::string& bytes);

}  // namespace oncue
