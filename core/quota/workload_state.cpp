#include "core/quota/workload_state.hpp"

namespace oncue {

void keep_placement(const ReservingWorkload& known, ReservingWorkload& told) {
  if (known.needs.empty()) return;
  const auto stored = told.admission;
  told.admission.place_like(known.admission);
  if (told.admission != stored) told.superseded = known.superseded;
}

}  // namespace oncue
