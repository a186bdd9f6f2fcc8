#pragma once

#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_key.hpp"
#include "core/model/elastic.hpp"

namespace oncue {

/// What a job's own status says, on the manager or on a worker.
struct JobActivity {
  bool suspended = false;
  /// It may still have Pods.
  bool active = false;
  bool ended = false;
};

/// A kind of job that can be sent to a worker.
struct DispatchedKind {
  Kind resource;
  /// Null for Job, Pod and an external framework.
  Ref<JobKind> description;
  /// Empty for Pods and sets, which stay gated on the manager instead.
  std::optional<Pointer> managed_by;

  bool is_job() const { return resource.group == "batch" && resource.name == "Job"; }
  bool is_pod() const { return resource.api_version == "v1"; }
  bool is_set() const { return description && description->is_set(); }
  std::string type() const { return type_of(resource.api_version, resource.name); }
  /// The job's `managedBy`.
  std::string manager_of(const OtherObject& job) const;
  JobActivity activity_of(const OtherObject& job) const;
};

class DispatchedKinds {
 public:
  explicit DispatchedKinds(const Configuration& configuration);

  const std::vector<DispatchedKind>& all() const { return kinds_; }
  /// These are null if there is none.
  const DispatchedKind* named(std::string_view kind) const;
  const DispatchedKind* of(const JobKey& job) const;

 private:
  std::vector<DispatchedKind> kinds_;
};

}  // namespace oncue
