#pragma once

#include "actors/api_server/database.hpp"
#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue::test {

/// A proxy for the store. It compares each field that a controller's write would change with the table of
/// owners in docs/architecture.md, and calls `on_trespass` for a field that the controller does not own.
StoreHandle start_write_auditor(const Environment& environment, const StoreHandle& store,
                                const std::shared_ptr<Database>& database,
                                const std::function<void(const std::string&)>& on_trespass);

}  // namespace oncue::test
