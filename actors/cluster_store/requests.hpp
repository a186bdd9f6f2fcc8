#pragma once

#include "core/schema/schema.hpp"
#include "messages/store.hpp"
#include "net/kubernetes/api_client.hpp"

// The calls that carry out the store's protocol on a Kubernetes API server.
namespace oncue {

/// The server gives up on a write after this. By default a leader stops writing this long before its lease
/// ends.
inline constexpr Seconds write_limit{5};

HttpRequest read_request(const Kind& kind, const Object& object);
/// `stored` is the object at the version that the edit was made from. It is null for a creation.
HttpRequest write_request(const Kind& kind, const Edit& edit, const Object* stored);
/// An apply cannot remove what another manager also owns. This patch writes whatever one has left undone.
std::optional<HttpRequest> mending_request(const Edit& edit, const Object& result);
HttpRequest event_request(const Record& record, Time now, std::uint64_t serial);

/// What starts and stops work goes before reasons and the status of queues.
Urgency urgency_of(const Edit& edit, const Object* stored);

}  // namespace oncue
