#pragma once

#include "core/job_kinds/expression.hpp"
#include "core/model/cluster.hpp"
#include "core/model/configuration.hpp"
#include "core/model/object.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

// Descriptions of kinds of job. docs/job-kinds.md explains each field.
namespace oncue {

using Pointer = Json::json_pointer;
using OtherObjects = std::map<Subject, Ref<OtherObject>>;

/// From a path such as "spec.groups[0].template".
Pointer pointer_to(std::string_view path);
/// Null if it leads nowhere.
const Json& at_pointer(const Json& document, const Pointer& pointer);

/// A container, or minimum requests, that a kind's own controller adds to each Pod.
struct Extra {
  Expression when;
  Json container;
  Json container_in_kueue;
  Json least_requests;
};

/// One entry of a JobKind's `podSets`: where a job has a pod template, and how many Pods it runs from it.
struct PodSetRule {
  std::string name;
  Expression name_from;
  Pointer in;
  Expression when;
  Pointer template_;
  Json default_template;
  Expression count;
  Expression count_in_kueue;
  Expression reclaimable;
  std::string pod_index_label;
  Expression index_offset;
  std::string sub_group_index_label;
  Expression sub_group_count;
  std::vector<Extra> extras;
  bool fixed_size = false;
  Expression indivisible;
};

/// One entry of a JobKind's `refuse`: a validation rule for the webhook.
struct Refusal {
  Expression when;
  std::string field;
  std::string why;
};

/// A default that a kind's own webhook would set.
struct FieldDefault {
  Pointer in;
  std::string field;
  std::string value;
  bool numbered = false;
};

/// A child object whose `spec` is a copy of the job's field `of`, and which an autoscaler edits instead of the
/// job.
struct ScaledCopy {
  Expression when;
  std::string kind;
  Expression name;
  Pointer of;
};

/// The field by which a job tells its kind's controller to leave it alone, so that it can be dispatched.
struct ManagedBy {
  Pointer field;
  /// The value that names the kind's own controller, and so means the same as none.
  std::string controller;
};

/// For a kind that cannot be suspended, and whose Pods get a scheduling gate instead.
struct Gating {
  bool each_pod = false;
  Expression groups;
  std::string group_label;
  std::string set_label;
};

/// Describes how to read, suspend and validate one kind of job. It takes the place of a Kueue integration.
struct JobKind {
  enum class Reader { Plain, JobSet, TrainJob, AppWrapper, RayService, SparkApplication };

  std::string framework;
  /// `Kind::type` is null in these three, because a JobKind gives no schema.
  Kind resource;
  std::vector<Kind> reads;
  std::vector<Kind> makes;
  Reader reader = Reader::Plain;
  Pointer suspend;
  std::optional<Gating> gate;
  bool edit_when_idle = false;
  std::vector<PodSetRule> pod_sets;
  /// The pod set rules for an AppWrapper's components, by the component's kind.
  std::map<std::string, std::vector<PodSetRule>> wraps;
  Expression skip;
  Expression priority_class;
  Expression active;
  Expression ready;
  Expression succeeded;
  Expression failed;
  Expression message;
  std::vector<Refusal> refusals;
  std::vector<FieldDefault> defaults;
  /// The statuses that `--play` writes, under "stopped", "running" and "succeeded".
  Json play;
  bool elastic = false;
  std::optional<ScaledCopy> scaled_copy;
  std::optional<ManagedBy> managed_by;

  std::string type() const;
  bool is_set() const { return gate && !gate->each_pod; }
  /// Whether the job controller reads its objects.
  bool is_watched() const { return !gate || is_set(); }
};

/// Reads a JobKind document. The result is valid only if `findings` gets no error and no unknown field.
JobKind read_description(Json document, Findings& findings);
const std::vector<Ref<JobKind>>& built_in_job_kinds();

/// The kinds that a Configuration enables, apart from Job and Pod.
class JobKinds {
 public:
  explicit JobKinds(const Configuration& configuration);

  const std::vector<Ref<JobKind>>& all() const { return kinds_; }
  /// These are null if there is none.
  const JobKind* named(std::string_view kind) const;
  const JobKind* of_type(const std::string& type) const;
  const JobKind* of_framework(const std::string& framework) const;
  /// Whether the type is in `integrations.externalFrameworks`, so that its own controller creates its
  /// Workloads.
  bool is_external(const std::string& type) const;
  /// Whether one of the kinds has the type under `makes`.
  bool is_made_by_jobs(const std::string& type) const;
  /// Whether the Pods of an admitted job may have an owner of the type.
  bool may_own_pods(const std::string& type) const;

  /// Whether any enabled framework queues Pods through a scheduling gate.
  bool gates_pods() const { return gates_pods_; }
  /// Those of `multiKueue.externalFrameworks`, which are dispatched but have no description.
  const std::vector<Kind>& only_dispatched() const { return only_dispatched_; }
  /// The resources that the controllers must watch for these kinds.
  std::vector<const Kind*> watched() const;

 private:
  std::vector<Ref<JobKind>> kinds_;
  std::vector<std::string> external_types_;
  std::vector<Kind> only_dispatched_;
  bool gates_pods_;
  /// Some enabled kind, such as AppWrapper or an external framework, may create objects of any kind.
  bool makes_anything_ = false;
};

/// The text of each file in config/kinds. The build generates this function.
std::vector<std::string_view> job_kind_files();

}  // namespace oncue
