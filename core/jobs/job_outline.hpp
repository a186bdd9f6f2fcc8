#pragma once

#include <functional>

#include "core/model/configuration.hpp"
#include "core/model/edit.hpp"
#include "core/model/notice.hpp"

namespace oncue {

/// The fields of a job of any kind that admission needs, like Kueue's `GenericJob`.
struct JobOutline {
  std::string api_version;
  Object object;
  /// With the job's current templates, including what admission has added.
  std::vector<PodSet> pod_sets;
  /// What Kueue makes of the same job, as when it charges less than the Pods request. Empty if it is the same.
  std::vector<PodSet> pod_sets_in_kueue;
  /// The index of each pod set's first Pod. A missing entry means 0.
  std::map<std::string, std::int32_t> index_offsets;
  /// A PriorityClass that overrides those of the pod templates.
  std::string priority_class;
  /// A Job's `activeDeadlineSeconds`.
  std::optional<std::int64_t> active_deadline;
  /// Whether it must wait for admission, if its namespace is managed.
  bool queued = true;
  bool suspended = true;
  /// The job's status shows unfinished Pods, or that its controller may still create some.
  bool active = false;
  bool ready = false;
  /// Set once the job has finished. The reason is Succeeded or Failed.
  std::optional<ConditionState> ending;
  std::vector<ReclaimablePod> reclaimable;
  /// Why its pod sets cannot be read, if so.
  std::optional<Notice> obstacle;
  /// Its templates may change only while it is suspended and has no pods.
  bool edit_when_idle = false;
  /// The templates are immutable while the job runs, so admission's additions can be neither lost nor added
  /// then.
  bool fixed_while_running = false;
  /// It has the annotation `elastic-job`, and its kind can change its size while it runs.
  bool elastic = false;
  /// The pod sets of an elastic job whose size never changes.
  std::vector<std::string> fixed_size;
  /// Those that its user can resize, but that cannot gain or lose any one Pod, as for a preemptor.
  std::vector<std::string> indivisible;
  /// Its `managedBy` is MultiKueue, so it runs on a worker and its status is a copy.
  bool dispatched = false;
  /// Set if the counts were read from a child object that an autoscaler edits.
  std::optional<std::int64_t> scaled_copy_generation;

  /// Returns the write that sets the job's suspension and pod sets. If its verb is not Update, it only prepares
  /// for that, as by clearing a Job's `status.startTime`.
  std::function<JobControllerEdit(bool suspend, const std::vector<PodSet>& wanted)> revised;

  const Metadata& metadata() const { return metadata_of(object); }
  std::string_view kind() const { return kind_of(object); }
  bool can_shrink(const std::string& pod_set) const;
};

JobOutline outline_of(const Ref<Job>& job, const Configuration& configuration);

}  // namespace oncue
