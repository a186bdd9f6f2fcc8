#include "core/quota/workload_state.hpp"

#include <utility>

#include "core/common/invariant.hpp"
#include "core/common/lookup.hpp"

namespace oncue {

const Identity& identity_of(const WorkloadState& state) {
  const auto* identity = std::visit(Visitor{[](std::monostate) -> const Identity* { return nullptr; },
                                            [](const Identity& each) { return &each; }},
                                    state);
  ensure(identity != nullptr, "the workload is pending or holds quota");
  return *identity;
}

Identity& identity_of(WorkloadState& state) { return const_cast<Identity&>(identity_of(std::as_const(state))); }

void keep_placement(const ReservingWorkload& known, ReservingWorkload& told) {
  if (known.needs.empty()) return;
  const auto stored = told.admission;
  told.admission.place_like(known.admission);
  if (told.admission != stored) told.superseded = known.superseded;
}

}  // namespace oncue
