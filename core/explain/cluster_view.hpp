#pragma once

#include "core/jobs/job_workload.hpp"
#include "core/quota/catalog.hpp"

namespace oncue {

/// A cluster as someone sees it who only reads.
struct ClusterView {
  struct Listed {
    Ref<Workload> workload;
    /// Breaks ties in a line.
    std::uint64_t arrival = 0;
  };

  static std::vector<std::string_view> kinds();
  void observe(const Change& change);

  /// As the workload controller would tell the scheduler of it.
  WorkloadState state_of(const Listed& listed) const;
  /// Where it holds quota, or else where its LocalQueue leads. Empty if that does not exist.
  std::string cluster_queue_of(const Workload& workload) const;
  /// Those that ask for quota in a ClusterQueue, in the order in which they are tried.
  std::vector<PendingWorkload> pending_in(const std::string& cluster_queue) const;
  /// By workload, the deletions of its placed Pods: what a rehearsal of its end must add to that.
  std::map<Key, std::vector<Change>> pod_deletions() const;
  /// Only under admission fair sharing.
  double past_use_of(const LocalQueue& queue) const;
  /// How long each of its runs lasts at most, if its Job says. A Workload's own limit is apart from this.
  std::optional<Duration> run_time_of(const Workload& workload) const;
  /// Such as "Job team/train", or "Workload team/train" if nothing owns it. One without a namespace stands for
  /// those that are not seen.
  std::string title_of(const Key& workload) const;

  Configuration configuration;
  /// All but Workloads and Jobs.
  std::map<Subject, Object> surroundings;
  Catalog catalog;
  FootprintInputs inputs;
  Objects<Job> jobs;
  std::map<Key, Listed> workloads;
  std::uint64_t last_arrival = 0;
};

/// Adds a job, and the Workloads that it would get. Returns the last. Throws BadInput if it would get none.
Key add_job(const Object& object, const JobInputs& priorities, ClusterView& view);

}  // namespace oncue
