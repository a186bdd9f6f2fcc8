#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/schema/request_target.hpp"
#include "messages/http.hpp"

namespace oncue {

/// Kueue's API for the order of pending workloads. Throws BadInput.
HttpResponse answer_visibility(const RequestTarget& target, const ClusterView& view);

}  // namespace oncue
