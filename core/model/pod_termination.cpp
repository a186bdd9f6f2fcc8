#include "core/model/pod_termination.hpp"

#include <algorithm>

namespace oncue {

Seconds bounded_grace(std::int64_t seconds) {
  return std::clamp<Seconds>(Seconds(seconds), Seconds(0), std::chrono::years(100));
}

Seconds grace_period(const PodSpec& pod) {
  return bounded_grace(pod.termination_grace_period_seconds.value_or(30));
}

std::optional<Time> termination_deadline(const Pod& pod) {
  // `deletionTimestamp` is the end of the grace period. With a grace period of zero, the Pod had already
  // stopped or was force-deleted, so it gets no margin.
  const auto& metadata = pod.metadata;
  if (!metadata.deletion_timestamp) return std::nullopt;
  return *metadata.deletion_timestamp +
         (metadata.deletion_grace_period_seconds > 0 ? termination_margin : Seconds(0));
}

}  // namespace oncue
