#pragma once

#include <set>

#include "core/jobs/steps.hpp"

namespace oncue {

/// The Pods that jobs' own controllers have made, and that have not ended. Each is found by the Workload that
/// it names, which outlasts its owner, and by its owner, which outlasts a template that has lost that name.
class ChildPods {
 public:
  /// Takes a Pod that is a child, or else forgets it. Returns the copies before and after, if it changed in
  /// what admission reads.
  Pods observe(const Ref<Pod>& pod, bool is_child);
  /// Takes an object that may stand between a job and its Pods, as a JobSet's Jobs do.
  void observe_owner(const Metadata& owner, bool deleted);

  /// Those that name the Workload, and those of the job that name none. `job_uid` may be empty.
  Pods of(const Workload& workload, const std::string& job_uid) const;
  Pods of_job(const std::string& job_uid) const;
  /// The Pod's controller, and those above it.
  std::vector<JobKey> owners_of(const Pod& pod) const;
  /// False as long as there has been none, as on a plane that no job's controller is attached to.
  bool any_seen() const { return any_seen_; }

 private:
  void file(const Pod& pod, bool present);
  void collect(const std::string& uid, int depth, Pods& pods) const;

  Objects<Pod> pods_;
  std::map<Key, std::set<Key>> by_workload_;
  // These three are by UID.
  std::map<std::string, std::set<Key>> by_controller_;
  std::map<std::string, std::set<std::string>> dependents_;
  std::map<std::string, OwnerReference> controllers_;
  bool any_seen_ = false;
};

/// The Workload whose name admission gave to the Pod, or to its template.
std::optional<Key> workload_named_by(const Pod& pod);

}  // namespace oncue
