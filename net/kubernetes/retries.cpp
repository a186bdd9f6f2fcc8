#include "net/kubernetes/retries.hpp"

#include <algorithm>

namespace oncue {

std::optional<Duration> retry_delay(const Attempts& attempts, const Reply& reply) {
  constexpr int most_repeats = 10;
  constexpr int most_repeats_after_interruption = 2;
  if (attempts.tries > most_repeats) return std::nullopt;
  const Duration asked = std::clamp(reply.retry_after.value_or(Seconds(1)), Seconds(0), Seconds(60));
  if (reply.response.code == 429) return asked;
  if (!attempts.is_blocking) return std::nullopt;
  // The patience keeps a server that is restarting from holding up the leader election.
  if (reply.response.code == 503 && reply.retry_after && attempts.elapsed + asked < attempts.patience)
    return asked;
  if (reply.interrupted && attempts.is_read && attempts.tries <= most_repeats_after_interruption)
    return Duration::zero();
  return std::nullopt;
}

}  // namespace oncue
