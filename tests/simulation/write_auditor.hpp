#pragma once

#include "actors/api_server/database.hpp"
#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue::test {

/// Stands before the store, and compares each field that a controller's write would change with the table of
/// owners in docs/architecture.md. It tells `on_trespass` of any that is another's.
StoreHandle start_write_auditor(const Environment& environment, const StoreHandle& store,
                                const std::shared_ptr<Database>& database,
                                const std::function<void(const std::string&)>& on_trespass);

}  // namespace oncue::test
