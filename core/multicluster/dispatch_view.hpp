#pragma once

#include "core/model/write_refusal.hpp"
#include "core/multicluster/dispatched_kinds.hpp"
#include "core/multicluster/estimates.hpp"
#include "core/multicluster/workers.hpp"

// The inputs of the dispatcher's state machine, for one job.
namespace oncue {

/// By the name of the worker.
template <class T>
using ByCluster = std::map<std::string, T>;

/// One of the job's Workloads on the manager, with its copies.
struct Original {
  Ref<Workload> workload;
  ByCluster<Ref<Workload>> copies;

  const Workload* copy_on(const std::string& cluster) const {
    const auto at = copies.find(cluster);
    return at == copies.end() ? nullptr : at->second.get();
  }
};

struct DispatchView {
  JobKey key;
  /// Null if jobs of this kind cannot be dispatched.
  const DispatchedKind* kind = nullptr;
  /// Those that hold quota. There are several for the groups of a set, and for an elastic job that grows.
  std::vector<Original> originals;
  /// The copies of a Workload that holds no quota here, or has gone.
  ByCluster<Ref<Workload>> orphans;
  /// The job, or the Pods of the group. Empty if it has gone, has not been seen yet, or is not MultiKueue's.
  Objects<OtherObject> jobs;
  ByCluster<Objects<OtherObject>> job_copies;
  const Workers& workers;
  /// The training runtimes that a TrainJob may name.
  const OtherObjects& runtimes;
  const Configuration& configuration;
  Time now;
  /// Whether the manager's API server has long been refusing the status of that object.
  std::function<bool(const Subject&)> is_status_refused;
};

/// The dispatcher's writes to one object on a worker. It has an entry only while one is under way or has
/// failed.
struct WorkerWrite {
  bool is_in_flight = false;
  /// How often the object has been deleted while it was wanted.
  std::int64_t losses = 0;
  Time not_before;
  std::optional<WriteRefusal> refusal;
};

/// The workers' answers on when a workload would start.
struct Survey {
  bool is_open = false;
  ByCluster<StartEstimate> answers;
  /// Each worker's latest reason. It outlasts `answers`, or the check's message would change in each round.
  ByCluster<std::string> reasons;
  std::set<std::string> awaited;
  /// When those that have not answered are passed over.
  std::optional<Time> closes_at;
  Time next_at;
  std::int64_t rounds = 0;
  /// The workers that cannot answer, and have had their turn.
  std::set<std::string> tried;
  std::string best;
};

/// What is remembered of one attempt of a Workload.
struct AttemptMemory {
  std::int64_t evictions = 0;
  std::string uid;
  /// How many workers the incremental dispatcher has nominated, and since when.
  std::size_t round_size = 0;
  Time round_began;
  std::unique_ptr<Survey> survey;
  /// When the check's message may next be written.
  std::optional<Time> notes_due;
  /// By when the worker should have acknowledged the lease, made the job the copy's owner, and stopped the job.
  std::optional<Time> fence_due;
  std::optional<Time> adoption_due;
  std::optional<Time> stop_due;
  /// The copies of its job that have been read again since its own copy was seen to finish.
  std::set<Key> read_after_end;
};

/// How long other workers are preferred to one that could not take a job.
inline constexpr std::chrono::minutes avoided_for{10};

/// None of this has to survive a restart.
struct DispatchMemory {
  std::map<std::string, AttemptMemory> attempts;
  std::map<std::pair<std::string, Subject>, WorkerWrite> writes;
  /// Workers that have failed to start the job, with the reason, and until when others are preferred.
  ByCluster<std::pair<std::string, Time>> avoided;
  /// The resourceVersions of a job and its copy when they last had the same status.
  std::map<Key, std::pair<Version, Version>> synced;
  /// The job's `managedBy`, if a read has shown that it is not MultiKueue's.
  std::optional<std::string> foreign_manager;
  Time next_read;

  bool is_writing_to(const std::string& cluster) const;
};

}  // namespace oncue
