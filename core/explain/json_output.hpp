#pragma once

#include "core/explain/overview.hpp"
#include "core/explain/wording.hpp"
#include "core/schema/json.hpp"

// What `-o json` prints, and the dashboard reads.
namespace oncue {

Json as_json(const Explanation& explanation, const ClusterView& view, const std::vector<Paragraph>& words);
Json as_json(const std::vector<OverviewRow>& overview);

}  // namespace oncue
