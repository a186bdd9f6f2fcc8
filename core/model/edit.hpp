#pragma once

#include <concepts>

#include "core/model/all_kinds.hpp"
#include "core/model/field_edits.hpp"

namespace oncue {

enum class Verb { Read, Create, Update, SetFinalizers, SetStatus, Delete };

/// One request to the store. Except for Read and Create, it takes effect only if the stored object still has
/// the UID and resourceVersion of `object`. Stored fields that oncue's structs lack stay as they are.
struct Edit {
  Verb verb = Verb::Read;
  Object object;
  /// If set on an Update, only these fields are written, and `object` only identifies the target and its
  /// version.
  std::optional<FieldEdit> fields;

  /// What the edit makes of the stored object.
  Object applied_to(const Object& stored) const;
};

/// An Edit with its verb and kind in its type, so that the compiler can check which actor may make it.
template <Verb TheVerb, class T>
struct Action {
  T object;
};

template <class T>
using Read = Action<Verb::Read, T>;
template <class T>
using Create = Action<Verb::Create, T>;
/// Writes all of metadata and spec. Use it only for a kind that one actor writes, and a `Patch` otherwise.
template <class T>
using Update = Action<Verb::Update, T>;
template <class T>
using SetFinalizers = Action<Verb::SetFinalizers, T>;
template <class T>
using SetStatus = Action<Verb::SetStatus, T>;
template <class T>
using Delete = Action<Verb::Delete, T>;

/// An Update of only the fields that one controller owns. See field_edits.hpp.
template <class Fields>
struct Patch {
  typename Fields::Target object;
  Fields fields;
};
template <class Target, class Fields>
Patch(Target, Fields) -> Patch<Fields>;

/// An Edit that can be made only from one of the `Allowed` actions.
template <class... Allowed>
class OwnedEdit {
 public:
  template <Verb TheVerb, class T>
  requires(std::same_as<Action<TheVerb, T>, Allowed> || ...) OwnedEdit(Action<TheVerb, T> action)
      : edit_{TheVerb, share(std::move(action.object))} {}
  template <class Fields>
  requires(std::same_as<Patch<Fields>, Allowed> || ...) OwnedEdit(Patch<Fields> patch)
      : edit_{Verb::Update, share(std::move(patch.object)), std::move(patch.fields)} {}

  const Edit& edit() const { return edit_; }
  /// A Read of the same object, to learn whether a write that got no reply has happened.
  OwnedEdit as_read() const {
    auto read = *this;
    read.edit_.verb = Verb::Read;
    read.edit_.fields.reset();
    return read;
  }

 private:
  friend struct WireFields;
  OwnedEdit() = default;

  Edit edit_;
};

// The table of owners: what each actor may write.

using WorkloadControllerEdit =
    OwnedEdit<SetStatus<Workload>, Patch<SetActive>, Patch<SetPriority>, Patch<SetShrinkTarget>,
              Patch<SetParentLabel>, Create<Workload>, Delete<Workload>>;

using JobControllerEdit =
    OwnedEdit<Patch<SetSuspension>, SetStatus<Job>, Delete<Job>, Update<OtherObject>, Delete<OtherObject>,
              Patch<MarkPod>, Patch<SetPreemptionTime>, Patch<AdmitPod>, SetFinalizers<Pod>, SetStatus<Pod>,
              Delete<Pod>, Create<Workload>, Patch<SetPodSets>, Patch<SetPriorityClass>,
              Patch<SetAdmissionGates>, Patch<SetExtraUsage>, Patch<SetActiveDeadline>, Patch<SetOwners>,
              Patch<SetMinPods>, Patch<SetParallelism>, Patch<UngatePod>, SetFinalizers<Workload>,
              Delete<Workload>>;

using SchedulerEdit =
    OwnedEdit<SetStatus<ClusterQueue>, SetStatus<LocalQueue>, SetStatus<Cohort>, SetFinalizers<ClusterQueue>,
              SetFinalizers<ResourceFlavor>, SetFinalizers<Topology>, SetFinalizers<AdmissionCheck>>;

using ProvisioningEdit = OwnedEdit<Create<ProvisioningRequest>, Delete<ProvisioningRequest>,
                                   Create<PodTemplate>, Delete<PodTemplate>, SetStatus<AdmissionCheck>>;

using PodReleaserEdit = OwnedEdit<Read<Workload>, Patch<PlacePod>, Delete<Pod>>;

using SyncerEdit =
    OwnedEdit<Create<KaiwoQueueConfig>, SetStatus<KaiwoQueueConfig>, Update<Node>, Create<Topology>,
              Update<Topology>, Delete<Topology>, Create<ResourceFlavor>, Update<ResourceFlavor>,
              Delete<ResourceFlavor>, Create<ClusterQueue>, Update<ClusterQueue>, Delete<ClusterQueue>,
              Create<LocalQueue>, Delete<LocalQueue>, Create<WorkloadPriorityClass>,
              Update<WorkloadPriorityClass>, Delete<WorkloadPriorityClass>>;

using AccountantEdit =
    OwnedEdit<Create<UsageRecord>, Update<UsageRecord>, Delete<UsageRecord>, SetStatus<Budget>>;

/// On the manager. A job of any kind is written as an `OtherObject`, so that its status arrives whole.
using DispatcherEdit = OwnedEdit<SetStatus<MultiKueueCluster>, SetStatus<AdmissionCheck>, Read<OtherObject>,
                                 SetStatus<OtherObject>, Delete<OtherObject>>;

/// What the dispatcher may do to its copies on a worker.
using WorkerEdit = OwnedEdit<Create<Workload>, Update<Workload>, SetStatus<Workload>, Delete<Workload>,
                             Create<OtherObject>, Update<OtherObject>, Delete<OtherObject>, Read<OtherObject>>;

/// For the simulated controllers that stand in for Kubernetes' own.
using StandInEdit = OwnedEdit<SetStatus<Job>, SetStatus<OtherObject>, SetStatus<ProvisioningRequest>,
                              Create<Pod>, Update<Pod>, SetStatus<Pod>, Delete<Pod>>;

}  // namespace oncue
