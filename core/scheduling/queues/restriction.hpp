#pragma once

#include "core/model/pending_reason.hpp"

namespace oncue {

/// What Budgets and `oncue/max-per-user` impose on a pending workload.
struct Restriction {
  /// If set, it may not start at all.
  std::optional<PendingReason> wait;
  /// By flavor: where it may not run, and where it may run only as the first to be preempted.
  std::map<std::string, reason::OverBudget> barred;
  std::map<std::string, reason::OverBudget> preemptible_in;

  bool operator==(const Restriction&) const = default;
};

inline bool restricts_alike(const Ref<Restriction>& one, const Ref<Restriction>& other) {
  return one && other ? *one == *other : one == other;
}

}  // namespace oncue
