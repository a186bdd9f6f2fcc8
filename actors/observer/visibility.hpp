#pragma once

#include "core/accounting/usage_ledger.hpp"
#include "core/explain/cluster_view.hpp"
#include "core/schema/json.hpp"
#include "core/schema/request_target.hpp"
#include "messages/http.hpp"

namespace oncue {

/// Serves the APIs of core/schema/visibility.hpp. Throws BadInput.
HttpResponse answer_visibility(const RequestTarget& target, const ClusterView& view, const UsageLedger& ledger,
                               Time now);

/// The report that the parameters `from`, `to` and `by` ask for. An empty name stands for all namespaces.
/// Throws BadInput.
Json usage_summary(const RequestTarget& target, const std::string& namespace_name, const ClusterView& view,
                   const UsageLedger& ledger, Time now);

}  // namespace oncue
