#pragma once

#include "core/validation/admission.hpp"

// The annotation `oncue/user`, which says whom a job's usage is charged to.
namespace oncue {

/// A kind that is not queued itself, but whose controller creates what is.
struct OwnerKind {
  Kind resource;
  bool makes_pods = false;
};

/// CronJobs, Deployments, ReplicaSets and StatefulSets.
const std::vector<OwnerKind>& owner_kinds();

/// Null unless objects of this type get a user.
const Kind* recorded_kind(std::string_view api_version, std::string_view kind, const JobKinds& kinds);

/// Gives a new object the user who creates it or, if a controller does, the user of its owner. Undoes any edit
/// of that. Call it after `hold_for_admission`: of Pods, only the gated ones get a user.
void record_user(Json& document, const Json& before, const ValidationContext& context, Findings& findings);

}  // namespace oncue
