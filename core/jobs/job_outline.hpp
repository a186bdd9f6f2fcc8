#pragma once

#include <functional>

#include "core/model/configuration.hpp"
#include "core/model/edit.hpp"
#include "core/model/notice.hpp"

namespace oncue {

/// A job of any kind, as far as admission reads it.
struct JobOutline {
  std::string api_version;
  Object object;
  /// With their templates as they stand, and so with what admission has added.
  std::vector<PodSet> pod_sets;
  /// By pod set, where that is not 0: the index of its first pod.
  std::map<std::string, std::int32_t> index_offsets;
  /// A PriorityClass that goes before those of the pods.
  std::string priority_class;
  /// Whether it must wait for admission, if its namespace is managed.
  bool queued = true;
  bool suspended = true;
  /// By its own status, it has pods that have not ended or its controller may still make some.
  bool active = false;
  bool ready = false;
  /// With the reason Succeeded or Failed.
  std::optional<ConditionState> ending;
  std::vector<ReclaimablePod> reclaimable;
  /// Why its pod sets cannot be read, if so.
  std::optional<Notice> obstacle;
  /// Its templates may change only while it is suspended and has no pods.
  bool edit_when_idle = false;
  /// What admission has added to its templates cannot be lost, nor be added while it runs.
  bool fixed_while_running = false;

  /// The write that makes it so. Only an Update does all of that; any other verb clears the way for one.
  std::function<JobControllerEdit(bool suspend, const std::vector<PodSet>& wanted)> revised;

  const Metadata& metadata() const { return metadata_of(object); }
  std::string_view kind() const { return kind_of(object); }
};

JobOutline outline_of(const Ref<Job>& job, const Configuration& configuration);

}  // namespace oncue
