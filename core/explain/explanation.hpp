#pragma once

#include "core/explain/history.hpp"
#include "core/explain/idle_cluster.hpp"
#include "core/explain/remedies.hpp"
#include "core/explain/target.hpp"
#include "core/explain/time_facts.hpp"
#include "core/explain/workers.hpp"
#include "core/lifecycle/time_limits.hpp"

namespace oncue {

/// How much of the cluster a view shows.
enum class Visibility {
  /// Only the Workload's own status can be reported.
  Status,
  /// The queues and their usage are visible, but not all Workloads, LocalQueues, Nodes or Pods.
  Quota,
  Whole,
};

/// When a waiting workload gets its quota in a simulation of the cluster.
struct Forecast {
  std::optional<Time> start;
  /// The workloads without a time limit that still run at the end. If it has no start, those to blame.
  std::vector<Key> endless;
  /// The simulation was given up, because it took too long.
  bool was_cut_short = false;
  /// For a slice: its job ends before there is room to grow.
  bool job_ends_first = false;
};

/// What an admitted workload's Pods have to do with its future.
struct PodHealth {
  /// Empty unless `waitForPodsReady` is on, and they are not all ready.
  std::optional<ReadinessTimeout> timeout;
  /// The `PodsReady` condition is false.
  bool are_unready = false;
  bool were_ready = false;
  std::vector<FailedNode> failed_nodes;
  std::optional<OversizedPod> oversized;
  /// Its Job is still suspended.
  bool is_suspended = false;
};

/// What `oncue explain` and the dashboard show about one Workload: why it waits, and what would admit it.
struct Explanation {
  Ref<Workload> workload;
  Visibility visibility = Visibility::Whole;
  Phase phase = Phase::Waiting;
  std::string cluster_queue;
  /// Why it waits. Empty if it fits, and if only the message in its status tells.
  std::optional<PendingReason> cause;
  /// Null unless it is queued.
  Ref<Footprint> footprint;
  /// Its position in the ClusterQueue, from 1. Zero if it is not queued.
  std::size_t position = 0;
  std::size_t pending_count = 0;
  /// The first few workloads ahead of it.
  std::vector<Key> ahead;
  Lacks lacks;
  /// The scheduler would give it quota now, after preempting `victims`.
  bool fits_now = false;
  std::vector<Key> victims;
  /// The elastic workloads that it would shrink.
  std::vector<Key> shrunk;
  /// For a slice: how many Pods its job runs with while it waits to grow.
  std::optional<std::int64_t> grows_from;
  /// The AdmissionChecks that it has to pass once it has quota.
  std::vector<std::string> checks;
  /// Evicted or shrunk workloads that hold quota until their Pods are gone. The fields above treat that quota
  /// as free.
  std::vector<Key> stopping;
  /// The Workloads of its job, with itself, and how many of them would have quota now.
  std::size_t siblings = 0;
  std::size_t siblings_that_fit = 0;
  IdleOutlook idle;
  /// Why it would not fit even if nothing else ran. Empty if it would.
  std::string never_fits;
  std::vector<Remedy> remedies;
  std::optional<Eviction> eviction;
  std::optional<reason::StartPromise> promise;
  RunningTimes times;
  PodHealth pods;
  /// One of `checks` is MultiKueue's.
  bool needs_worker = false;
  std::optional<Whereabouts> whereabouts;
  bool is_never_dispatched = false;
  // The caller fills these in.
  std::optional<Forecast> forecast;
  /// What was asked about, if it leads to this Workload.
  std::optional<ExplainTarget> target;
  /// The job has not been submitted, and comes from `oncue explain -f`.
  bool is_supposed = false;
  /// The view has Kueue's default Configuration, in place of one that could not be read.
  bool is_configuration_guessed = false;
  /// What could not be read from the cluster.
  std::vector<std::string> notes;

  Key key() const { return workload->metadata.key(); }
  bool waits_for_pods(Time now) const {
    return !stopping.empty() && (!forecast || !forecast->start || *forecast->start > now);
  }
  /// Whether it could get quota without anyone changing anything, so that a forecast is worth making.
  bool may_start_by_itself() const;
};

/// The answer in one word, for scripts.
enum class Prognosis { Starts, Waits, NeverFits, Unknown };

Prognosis prognosis_of(const Explanation& explanation, Time now);

/// The workload must be in the view.
Explanation explain(const ClusterView& view, const Key& workload, Time now,
                    Visibility visibility = Visibility::Whole);

}  // namespace oncue
