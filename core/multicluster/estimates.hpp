#pragma once

#include "core/model/workload.hpp"
#include "core/schema/json.hpp"

// Asking a worker that runs oncue when a workload would start there.
namespace oncue {

struct StartEstimate {
  /// From the best to the worst. `Unanswered` is what a worker that runs Kueue gives.
  enum class Outlook { Now, Later, Unanswered, Unknown, Never };

  Outlook outlook = Outlook::Unanswered;
  /// Only for `Later`. It is a span, so the clusters' clocks need not agree.
  Duration wait{};
  bool preempts = false;
  std::string why;
};

/// The path and the body of the POST that asks.
std::pair<std::string, std::string> estimate_request(const Workload& copy);
/// `body` is the worker's answer, or empty if it gave none.
StartEstimate estimate_in(const std::string& body);

}  // namespace oncue
