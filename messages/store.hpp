#pragma once

#include "core/model/cluster.hpp"
#include "core/model/edit.hpp"
#include "core/model/notice.hpp"
#include "messages/handle.hpp"

// Between a controller and the store, which is the embedded API server or a client of a real one.
//
// The store reports only durable state. As with an informer, changes may arrive late and skip versions, and one
// kind may lag behind another. But they never go back: an object in `Changes` or `Written` is at least as new
// as any version that the same watcher was sent before.
namespace oncue {

/// A batch of watch events. The first batch is the initial list, sent even if it is empty: every object of the
/// subscribed kinds, in order of namespace and name.
struct Changes {
  std::vector<Change> changes;
};

enum class Outcome {
  Done,
  /// The object has changed or gone or, for a creation, exists. Nothing was written.
  Conflict,
  /// The edit is invalid. Nothing was written.
  Refused,
  /// It may or may not have been written. Only a read can tell.
  Unknown,
};

/// The reply to the `Write` with the same `token`. It can be lost.
struct Written {
  std::uint64_t token = 0;
  Outcome outcome = Outcome::Done;
  /// The object as it is now. Empty if the outcome is unknown.
  std::optional<Change> current;
  std::string message;
};

using Watcher = Handle<Changes, Written>;

/// Starts a list and watch of `kinds`. It replaces an earlier subscription of the same name.
struct Subscribe {
  std::string name;
  Watcher watcher;
  std::vector<std::string_view> kinds;
};

/// `Owned` is one of the `OwnedEdit` types in core/model/edit.hpp, which limit what each controller may write.
template <class Owned>
struct Write {
  Watcher writer;
  std::uint64_t token = 0;
  Owned edit;
};

/// Asks the store to create a Kubernetes Event, as best it can. There is no reply.
struct Record {
  std::string component;
  std::string kind;
  Key key;
  std::string uid;
  Notice notice;
  /// Needed only for a kind that core/model has no type for.
  std::string api_version;
};

/// The warning Event for a refused edit. It is attached to `shown_on`, or else to the edited object or, for a
/// creation, to that object's owner. Empty if there is nothing to attach it to.
std::optional<Record> refusal_record(const Edit& edit, std::optional<ObjectReference> shown_on,
                                     std::string component, const std::string& why);

/// `serial` makes the name unique among the object's Events.
Event event_for(const Record& record, Time now, std::uint64_t serial);

/// The store's handle for an actor that may make only the `Owned` edits.
template <class Owned>
using Store = Handle<Subscribe, Write<Owned>, Record>;

/// The messages that every implementation of the store accepts.
using StoreHandle = Handle<Subscribe, Record, Write<WorkloadControllerEdit>, Write<JobControllerEdit>,
                           Write<SchedulerEdit>, Write<ProvisioningEdit>, Write<PodReleaserEdit>,
                           Write<SyncerEdit>, Write<AccountantEdit>, Write<DispatcherEdit>>;

/// From an actor to itself: do the work that is due. It queues behind the messages already in the mailbox, so a
/// burst of changes leads to one reconcile.
struct Wake {
  /// Set if a timer sent it.
  std::optional<Time> timer;
};

/// The names of the kinds `Ts`, for `Subscribe`.
template <class... Ts>
std::vector<std::string_view> kinds() {
  return {Ts::kind...};
}

}  // namespace oncue

ONCUE_MESSAGE(Changes)
ONCUE_MESSAGE(Written)
ONCUE_MESSAGE(Subscribe)
ONCUE_MESSAGE(Record)
ONCUE_MESSAGE(Wake)
ONCUE_MESSAGE(Write<oncue::WorkloadControllerEdit>)
ONCUE_MESSAGE(Write<oncue::JobControllerEdit>)
ONCUE_MESSAGE(Write<oncue::SchedulerEdit>)
ONCUE_MESSAGE(Write<oncue::ProvisioningEdit>)
ONCUE_MESSAGE(Write<oncue::PodReleaserEdit>)
ONCUE_MESSAGE(Write<oncue::SyncerEdit>)
ONCUE_MESSAGE(Write<oncue::AccountantEdit>)
ONCUE_MESSAGE(Write<oncue::DispatcherEdit>)
ONCUE_MESSAGE(Write<oncue::WorkerEdit>)
ONCUE_MESSAGE(Write<oncue::StandInEdit>)
