#pragma once

#include <functional>

#include "core/scheduling/cycle/head_order.hpp"

namespace oncue {

/// What a pass needs from beyond its tree.
struct PassContext {
  const Configuration& configuration;
  const Catalog& catalog;
  Fleet& fleet;
  UsageOf usage_of;
  Time now;
  /// False while `blockAdmission` waits for another workload's pods.
  std::function<bool()> may_reserve;
  /// Must move the applicant from its line to its queue's tenants.
  std::function<void(const Applicant&, Admission)> reserve;
  std::function<void(Preempt)> preempt;
};

/// Decides all that can be decided in one tree, in rounds. In each, the head of every queue is nominated on the
/// same state, and the heads then take turns.
void run_pass(Tree& tree, const PassContext& context);

/// The applicant, as it stands once it has that admission.
Occupant as_occupant(const Applicant& applicant, Admission admission, Time now);

/// The applicant whose turn it is in an open queue, or null.
const Applicant* head_of(const Queue& queue, const PassContext& context);

/// Why an applicant still waits after a pass. `head` is that of its queue.
Cause why_waiting(const Queue& queue, const Applicant& applicant, const Applicant* head);

/// Ends a preemptor's hold and its place at the head.
void dismiss_preemptor(Queue& queue);

/// Wakes the workloads that could use the resources of `freed`.
void wake_for(Tree& tree, const Resources& freed);

}  // namespace oncue
