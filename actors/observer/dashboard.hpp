#pragma once

#include "core/explain/viewer.hpp"
#include "core/schema/json.hpp"

// The quick parts of what the dashboard reads.
namespace oncue {

/// A row for each resource of each Budget that may cover the viewer's work.
Json list_budgets(const ClusterView& view, const Viewer& viewer);

/// The namespaces that have a LocalQueue or a Workload.
std::set<std::string> namespaces_with_work(const ClusterView& view);

}  // namespace oncue
