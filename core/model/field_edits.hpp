#pragma once

#include <variant>

#include "core/model/job.hpp"
#include "core/model/nodes.hpp"
#include "core/model/workload.hpp"

// Edits of the objects whose spec or metadata has several owners. Each has the fields of one owner, and no
// others.
namespace oncue {

// The workload controller's.

struct SetActive {
  using Target = Workload;
  bool active = true;

  void apply_to(Workload& workload) const;
};

struct SetPriority {
  using Target = Workload;
  std::int32_t priority = 0;

  void apply_to(Workload& workload) const;
};

// The job controller's.

/// What a Workload says of its job.
struct SetPodSets {
  using Target = Workload;
  std::string queue_name;
  PodSets pod_sets;
  std::optional<std::int32_t> maximum_execution_time_seconds;

  void apply_to(Workload& workload) const;
};

/// The class's value is the workload controller's to set.
struct SetPriorityClass {
  using Target = Workload;
  PriorityClassRef priority_class;

  void apply_to(Workload& workload) const;
};

/// The annotation `admission-gated-by`. Empty to remove it.
struct SetAdmissionGates {
  using Target = Workload;
  std::string gates;

  void apply_to(Workload& workload) const;
};

/// The annotation `oncue/extra-usage`. Empty to remove it.
struct SetExtraUsage {
  using Target = Workload;
  std::vector<PodSetRequest> extra;

  void apply_to(Workload& workload) const;
};

/// Ties a Workload to a job, or to the Pods of a group, and adds the in-use finalizer.
struct SetOwners {
  using Target = Workload;
  std::vector<OwnerReference> owners;
  /// Empty for a group.
  std::string job_uid;

  void apply_to(Workload& workload) const;
};

/// Suspends or resumes a Job, with what admission changes in it.
struct SetSuspension {
  using Target = Job;
  bool suspend = true;
  std::int32_t parallelism = 1;
  std::optional<std::int32_t> completions;
  TemplateMetadata pod_metadata;
  Labels node_selector;
  std::vector<Toleration> tolerations;
  std::vector<Gate> scheduling_gates;

  void apply_to(Job& job) const;
};

/// Takes the admission gate off a Pod.
struct AdmitPod {
  using Target = Pod;
  TemplateMetadata metadata;
  Labels node_selector;
  std::vector<Toleration> tolerations;
  /// A gate cannot be added to a Pod that exists, so each was made with the topology gate too. It stays only on
  /// a Pod that the pod releaser has to place.
  bool placed = false;

  void apply_to(Pod& pod) const;
};

// The pod releaser's.

/// Takes the topology gate off a Pod, and ties it to a domain.
struct PlacePod {
  using Target = Pod;
  Labels domain;

  void apply_to(Pod& pod) const;
};

using FieldEdit = std::variant<SetActive, SetPriority, SetPodSets, SetPriorityClass, SetAdmissionGates,
                               SetExtraUsage, SetOwners, SetSuspension, AdmitPod, PlacePod>;

}  // namespace oncue
