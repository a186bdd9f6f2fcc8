#pragma once

#include "actors/api_server/database.hpp"
#include "actors/api_server/faults.hpp"
#include "actors/support/store_shutdown.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

ONCUE_MESSAGE(Faults)

namespace oncue {

using ApiServerHandle =
    StoreHandle::extend_with<Handle<Call, Wake, Faults, StopWrites, WriteEvents, Write<StandInEdit>>>;

/// Starts the embedded API server, which replaces kube-apiserver and etcd under `oncue serve`. It takes
/// `database` over: nothing else may use it afterwards.
///
/// Writes that arrive together share one commit, and none is answered or visible to readers before that commit.
/// `seed` determines UIDs, generated names and injected faults.
ApiServerHandle start_api_server(const Environment& environment, const std::shared_ptr<Database>& database,
                                 std::uint64_t seed);

/// Carries out clients' writes before the server is started, and returns their answers. Nothing is stored until
/// the caller commits the database.
std::vector<HttpResponse> stage_writes(const std::vector<HttpRequest>& requests, Database& database,
                                       const Environment& environment, std::uint64_t seed);

}  // namespace oncue
