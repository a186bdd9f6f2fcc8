#pragma once

#include <fmt/core.h>

#include "core/explain/time_facts.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {

/// For a Job that has no time limit.
inline constexpr int no_limit = 0;

/// Gives a Job a time limit in seconds, and Pods that stop at once.
inline Json limited(Json job, int limit) {
  job["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 0;
  if (limit != no_limit) job["metadata"]["labels"][names::time_limit_label] = std::to_string(limit);
  return job;
}

/// Helpers for a `PlaneTest` that counts seconds from its start.
template <class Base>
class Timed : public Base {
 public:
  void annotate(std::string_view kind, const std::string& name, const std::string& annotations) {
    this->patch(kind, name, "metadata: {annotations: " + annotations + "}");
  }

  Time at(int second) const { return began_ + Seconds(second); }
  void wait_until(int second) { this->wait(at(second) - this->system.now()); }

  /// The second for which the Job's Workload shows a promise. It is -1 if it shows none.
  std::int64_t promised(const std::string& job) const {
    const auto promise = promise_of(*this->workload_of(job));
    return promise ? std::chrono::floor<Seconds>(promise->start - began_).count() : -1;
  }

  std::int64_t evictions(const std::string& job) const {
    return this->workload_of(job)->status.eviction_count();
  }

 private:
  Time began_ = this->system.now();
};

/// The priority class "high" exists.
class TimedQueues : public Timed<PlaneTest> {
 public:
  void SetUp() override {
    start_plane();
    create("WorkloadPriorityClass", "high", yaml("value: 100"));
  }

  void add_queue(const std::string& name, int cores, const std::string& annotations,
                 const std::string& spec = "{}") {
    create_queue(name, merged(cpu_queue(cores, spec), "metadata: {annotations: " + annotations + "}"));
  }

  void submit(const std::string& name, const std::string& queue, int cores, int limit,
              const std::string& more = "{}") {
    create("Job", name, limited(cpu_job(queue, cores, more), limit));
  }

  static constexpr auto high = "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}";
};

}  // namespace oncue::test
