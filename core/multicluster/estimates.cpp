#include "core/multicluster/estimates.hpp"

#include <fmt/core.h>

#include "core/schema/codec.hpp"
#include "core/schema/patches.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

/// It goes into a message with a line for each of up to 20 workers.
std::string as_estimate_reason(const std::string& text) {
  return text.substr(0, std::min(text.find('\n'), std::size_t{500}));
}

/// A worker that finds the Workload invalid would also refuse to create it.
StartEstimate refusal_in(const Json& problems) {
  for (const auto& each : problems) {
    if (member(each, "level") != "error") continue;
    const auto& field = text_of(member(each, "field"));
    return {.outlook = StartEstimate::Outlook::Never,
            .why = as_estimate_reason(field + (field.empty() ? "" : ": ") + text_of(member(each, "message")))};
  }
  return {};
}

}  // namespace

std::pair<std::string, std::string> estimate_request(const Workload& copy) {
  const auto& api = oncue_visibility();
  return {fmt::format("/apis/{}/{}/namespaces/{}/explanations", api.group, api.versions.front(),
                      percent_encoded(copy.metadata.namespace_)),
          to_text({{"items", Json::array({new_document(share(copy))})}})};
}

StartEstimate estimate_in(const std::string& body) try {
  using enum StartEstimate::Outlook;
  const auto answer = parse_json(body);
  const auto now = parse_time(text_of(member(answer, "time")));
  const auto& items = member(answer, "items");
  if (!now || !items.is_array()) return {};
  if (items.empty()) return refusal_in(member(answer, "problems"));
  const auto& item = items.front();
  const auto& state = text_of(member(item, "state"));
  if (state.empty()) return {};
  StartEstimate estimate{.outlook = Unknown,
                         .preempts = member(item, "preempts") == true || !member(item, "wouldPreempt").empty(),
                         .why = as_estimate_reason(text_of(member(item, "why")))};
  const auto start = parse_time(text_of(at_path(item, "start.time")));
  if (member(item, "neverFits") == true || member(item, "queueClosed") == true) {
    estimate.outlook = Never;
  } else if (member(item, "outlook") == "starts" && !estimate.preempts) {
    estimate.outlook = Now;
  } else if (start || member(item, "fitsNow") == true || state == "reserved") {
    estimate.outlook = Later;
    estimate.wait = std::max<Duration>(start.value_or(*now) - *now, {});
  }
  return estimate;
} catch (const BadInput&) {
  return {};
}

}  // namespace oncue
