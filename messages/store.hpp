#pragma once

#include "core/model/cluster.hpp"
#include "core/model/edit.hpp"
#include "core/model/notice.hpp"
#include "messages/handle.hpp"

// Between a controller and the store of objects.
//
// The store tells only of what is durable. Its news may be late and may skip versions, and one kind may lag
// behind another, but it never goes back: what `Changes` or `Written` says of an object is at least as new as
// all that the same watcher was told of it before.
namespace oncue {

/// The first holds every object of the kinds subscribed to, in order of namespace and name, even if there is
/// none.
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

/// The answer to a `Write`. It can be lost.
struct Written {
  std::uint64_t token = 0;
  Outcome outcome = Outcome::Done;
  /// The object as it is now. Empty if the outcome is unknown.
  std::optional<Change> current;
  std::string message;
};

using Watcher = Handle<Changes, Written>;

/// Takes the place of an earlier subscription of the same name.
struct Subscribe {
  std::string name;
  Watcher watcher;
  std::vector<std::string_view> kinds;
};

/// `Owned` is one of the table in core/model/edit.hpp.
template <class Owned>
struct Write {
  Watcher writer;
  std::uint64_t token = 0;
  Owned edit;
};

/// Makes an Event, if it can. There is no answer.
struct Record {
  std::string component;
  std::string kind;
  Key key;
  std::string uid;
  Notice notice;
  /// Empty for a kind that the model has.
  std::string api_version;
};

/// The warning that an edit is refused: on `shown_on`, or else on its object, or on the owner of one that was
/// to be created. Empty if there is no such object.
std::optional<Record> refusal_record(const Edit& edit, std::optional<ObjectReference> shown_on,
                                     std::string component, const std::string& why);

/// `serial` tells it from the other Events of the object.
Event event_for(const Record& record, Time now, std::uint64_t serial);

/// The store, as an actor sees it that may make only the `Owned` edits.
template <class Owned>
using Store = Handle<Subscribe, Write<Owned>, Record>;

/// What every store takes, wherever its objects live.
using StoreHandle =
    Handle<Subscribe, Record, Write<WorkloadControllerEdit>, Write<JobControllerEdit>, Write<SchedulerEdit>,
           Write<ProvisioningEdit>, Write<PodReleaserEdit>, Write<SyncerEdit>>;

/// From an actor to itself: look at what is due. It queues behind the messages already waiting, so a burst of
/// them is dealt with at once.
struct Wake {
  /// Set if a timer sent it.
  std::optional<Time> timer;
};

/// A subscription to the kinds `Ts`.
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
ONCUE_MESSAGE(Write<oncue::StandInEdit>)
