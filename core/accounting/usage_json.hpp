#pragma once

#include "core/accounting/usage_report.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// What `oncue usage -o json` prints, and what the aggregated API and the dashboard's data are.
Json as_json(const UsageReport& report);
/// The log's record of an attempt that has ended.
Json as_json(const TrackedAttempt& attempt);

}  // namespace oncue
