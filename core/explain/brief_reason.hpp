#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Why a workload is in its state, in one word, as in squeue's REASON column. docs/explain.md lists the words.
/// It is cheap, because it goes by what is stored. Empty if there is nothing to say.
std::string_view brief_reason(const ClusterView& view, const Workload& workload);

/// The same for the message of a False `QuotaReserved` condition. Kueue's API has no field for it.
std::string_view brief_reason_in(std::string_view message);

}  // namespace oncue
