#include "core/multicluster/dispatched_kinds.hpp"

#include "core/jobs/job_facts.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/json_text.hpp"

namespace oncue {

std::string DispatchedKind::manager_of(const OtherObject& job) const {
  return managed_by ? string_at(job.content, managed_by->to_string()) : "";
}

JobActivity DispatchedKind::activity_of(const OtherObject& job) const {
  if (is_job()) {
    const auto batch = std::get<Ref<Job>>(decode_text(Job::kind, job.content));
    const bool ended = batch->status.ending() != nullptr;
    return {batch->spec.suspend, may_have_pods(*batch) || (has_outcome(batch->status) && !ended), ended};
  }
  if (is_pod()) {
    const auto phase = string_at(job.content, "/status/phase");
    return {.active = phase == "Running", .ended = phase == "Succeeded" || phase == "Failed"};
  }
  if (!description) return {};
  const auto content = parse_stored(job.content);
  const Scope scope{content};
  return {!is_set() && at_pointer(content, description->suspend) == true, description->active.holds(scope),
          description->succeeded.holds(scope) || description->failed.holds(scope)};
}

DispatchedKinds::DispatchedKinds(const Configuration& configuration) {
  const JobKinds described(configuration);
  const auto usual = pointer_to("spec.managedBy");
  if (is_enabled(job_framework, configuration)) kinds_.push_back({*find_kind(Job::kind), nullptr, usual});
  if (described.gates_pods()) kinds_.push_back({*find_kind(Pod::kind)});
  for (const auto& kind : described.all()) {
    if (kind->managed_by) kinds_.push_back({kind->resource, kind, kind->managed_by->field});
    if (kind->is_set()) kinds_.push_back({kind->resource, kind});
  }
  for (const auto& kind : described.only_dispatched()) {
    if (!named(kind.name)) kinds_.push_back({kind, nullptr, usual});
  }
}

const DispatchedKind* DispatchedKinds::named(std::string_view kind) const {
  const auto at = std::ranges::find_if(kinds_, [&](const auto& each) { return each.resource.name == kind; });
  return at == kinds_.end() ? nullptr : &*at;
}

const DispatchedKind* DispatchedKinds::of(const JobKey& job) const {
  const auto type = job.type == pod_group_type ? pod_type : job.type;
  const auto* kind = named(type.substr(0, type.find('.')));
  return kind && kind->type() == type ? kind : nullptr;
}

}  // namespace oncue
