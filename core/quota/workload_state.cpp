#include "core/quota/workload_state.hpp"

#include <boost/container_hash/hash.hpp>

#include "core/model/interned.hpp"

namespace oncue {

void keep_placement(const ReservingWorkload& known, ReservingWorkload& told) {
  if (known.needs.empty()) return;
  const auto stored = told.admission;
  told.admission.place_like(known.admission);
  if (told.admission != stored) told.superseded = known.superseded;
}

Ref<QueueRequirements> shared(QueueRequirements requirements) {
  const auto hash = boost::hash_value(std::tie(requirements.checks, requirements.stop_message));
  return interned(std::move(requirements), hash);
}

}  // namespace oncue
