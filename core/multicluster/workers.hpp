#pragma once

#include <set>

#include "core/model/multikueue.hpp"
#include "core/model/object.hpp"

namespace oncue {

/// What the dispatcher may conclude about one worker.
struct WorkerState {
  /// Its copies are known, and may be written.
  bool is_connected = false;
  /// An operator has given it up. It gets no jobs, and loses those that it has.
  bool is_gone = false;
  /// As stored in its `Active` condition, so that it survives a restart. Empty while that is not known.
  std::optional<Time> lost_since;

  bool takes_jobs() const { return is_connected && !is_gone; }
  bool operator==(const WorkerState&) const = default;
};

/// MultiKueue's checks, configs and clusters, and whether each cluster can be reached.
class Workers {
 public:
  /// Until `trusted_from`, a MultiKueueCluster that was never seen may only not have been listed yet.
  explicit Workers(Time trusted_from) : trusted_from_(trusted_from) {}

  /// Returns false if the object is of another kind.
  bool observe(const Change& change);
  /// `outcome` holds if the worker's copies have been listed, and otherwise says why not. Empty while
  /// connecting.
  void set_link(const std::string& cluster, std::optional<ConditionState> outcome);
  /// Whether a write of the cluster's status is under way.
  void set_writing(const std::string& cluster, bool is_writing);

  const Objects<MultiKueueCluster>& clusters() const { return clusters_; }
  const Objects<AdmissionCheck>& checks() const { return checks_; }
  Time trusted_from() const { return trusted_from_; }
  WorkerState state_of(const std::string& cluster, Time now) const;
  /// Null if the Workload has no MultiKueue check.
  const AdmissionCheckState* check_of(const Workload& workload) const;
  /// The workers of a check, in order of preference.
  const std::vector<std::string>& clusters_of(const std::string& check) const;

  /// Whether a copy that is seen on `cluster` was made for another MultiKueueCluster, which must then lead to
  /// the same API server. Taking it for a leftover would delete a running job.
  bool is_for_another(const Metadata& copy, const std::string& cluster) const;

  /// These are empty if the object has its `Active` condition.
  std::optional<MultiKueueCluster> updated_cluster(const Key& key, Time now) const;
  std::optional<AdmissionCheck> updated_check(const Key& key, Time now) const;

 private:
  ConditionState activity_of(const AdmissionCheck& check) const;

  Time trusted_from_;
  Objects<MultiKueueCluster> clusters_;
  Objects<MultiKueueConfig> configs_;
  /// Only MultiKueue's.
  Objects<AdmissionCheck> checks_;
  std::map<std::string, ConditionState> links_;
  std::set<std::string> writing_;
  std::set<std::string> deleted_;
};

}  // namespace oncue
