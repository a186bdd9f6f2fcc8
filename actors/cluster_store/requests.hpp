#pragma once

#include "core/schema/schema.hpp"
#include "messages/store.hpp"
#include "net/kubernetes/api_client.hpp"

// The Kubernetes API requests that carry out the messages of messages/store.hpp.
namespace oncue {

/// The `timeout` of each write. With the default lease settings a leader stops writing this long before its
/// lease expires, so that no write lands after a new leader has started.
inline constexpr Seconds write_limit{5};

HttpRequest read_request(const Kind& kind, const Object& object);
/// `stored` is the object at the version that the edit was made from. It is null for a creation.
HttpRequest write_request(const Kind& kind, const Edit& edit, const Object* stored);
/// The same for a worker, where a Workload's status is not this oncue's to apply.
HttpRequest copy_request(const Kind& kind, const Edit& edit, const Object* stored);
/// A server-side apply cannot remove a field that another manager also owns. This returns a patch for whatever
/// the apply of `edit` left undone in `result`, if anything.
std::optional<HttpRequest> leftover_patch(const Edit& edit, const Object& result);
HttpRequest event_request(const Record& record, Time now, std::uint64_t serial);

/// Writes that start or stop work go before those of pending reasons and of queue status.
Urgency urgency_of(const Edit& edit, const Object* stored);
/// On a worker, they go before the copies of waiting workloads.
Urgency urgency_of_copy(const Edit& edit);

}  // namespace oncue
