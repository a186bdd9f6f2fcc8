#pragma once

#include "tests/simulation/clusters/fleet.hpp"

namespace oncue::test {

/// On each object of a submission: its ID, which is also its image. Names can be used again, or by others.
inline constexpr auto submission_label = "example.com/submission";
/// A deleted Pod runs on while it has this.
inline constexpr auto kubelet_finalizer = "example.com/kubelet";

/// One object of a submission, as it is stored.
struct Part {
  Ref<Stored> stored;
  /// Whether it is a Pod that may be running, or a job that has or may create such Pods.
  bool runs = false;
  bool has_ended = false;

  Ref<Workload> workload() const { return Change{stored->object}.as<Workload>(); }
};

/// A job that a user gave to the manager, with all that stems from it in any cluster.
struct Submission {
  std::string id;
  /// "Job", "JobSet", "StatefulSet" or "Pod".
  std::string kind;
  std::string name;
  /// Several only for a group of Pods.
  std::vector<Json> manifests;
  bool is_elastic = false;
  bool has_slow_pods = false;

  /// By the cluster's name.
  std::map<std::string, std::map<Subject, Part>> objects;
  bool is_deleted_by_user = false;
  /// Or else its TTL is over, or it was made of Pods and one of those has gone from the manager.
  bool is_withdrawn = false;
  /// Someone has deleted or edited a part of it on a worker.
  bool is_tampered_with = false;
  /// Something has happened that may stop it.
  bool is_disturbed = false;
  /// The workers on which someone has taken its names or edited its job. The manager may pass them over.
  std::set<std::string> spoilt_workers;

  std::vector<Part> on(const Member& cluster) const;
  bool runs_on(const Member& cluster) const;
  /// Whether its job, or each of its Pods, has ended there.
  bool has_ended_on(const Member& cluster) const;
  /// Those that are not finished.
  std::vector<Ref<Workload>> workloads_on(const Member& cluster) const;
  /// Without preemption. The quota of its earlier slices counts as free.
  bool fits(const Workload& workload, const Member& cluster) const;
  void require(bool holds, const std::string& otherwise) const;
};

/// By ID.
class Submissions : public std::map<std::string, Submission> {
 public:
  /// Null for an object of no submission.
  Submission* owner_of(const Stored& stored);
};

std::string submission_id(const Workload& workload);
Quantity cores_of(const Workload& workload);
Part as_part(const Ref<Stored>& stored);
/// For a line of the trace.
std::string summary_of(const Stored& stored);

}  // namespace oncue::test
