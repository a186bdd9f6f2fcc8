#pragma once

#include "core/quota/decisions.hpp"

// Kueue's API has no field for the preemptor. It is stored only in the message of the victim's `Preempted` and
// `Evicted` conditions, so this file writes that message and reads it back.
namespace oncue {

ConditionState preempted_condition(const Preempt& preempt);

/// Both are empty if the condition names no preemptor.
struct StoredPreemptor {
  std::string uid;
  std::string cluster_queue;
};

/// Parses the message. It also understands conditions that Kueue wrote.
StoredPreemptor preemptor_in(const Condition& condition);

}  // namespace oncue
