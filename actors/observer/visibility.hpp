#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/schema/request_target.hpp"
#include "messages/http.hpp"

namespace oncue {

/// Serves Kueue's visibility API, which lists pending workloads in order. Throws BadInput.
HttpResponse answer_visibility(const RequestTarget& target, const ClusterView& view);

}  // namespace oncue
