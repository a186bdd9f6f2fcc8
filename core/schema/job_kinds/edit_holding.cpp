#include "core/schema/job_kinds/edit_holding.hpp"

#include "core/model/lookup.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/job_kinds/described_job.hpp"

namespace oncue {
namespace {

/// A child is its parent's to resume. A CronJob is never queued, so its Jobs are queued themselves.
bool is_queued_itself(const JobOutline& job) {
  const auto* owner = job.metadata().controller();
  return job.queued && (!owner || type_of(owner->api_version, owner->kind) == "CronJob.batch");
}

bool has_grown(const JobOutline& job, const JobOutline& before) {
  return !before.obstacle && std::ranges::any_of(job.pod_sets, [&](const PodSet& pod_set) {
    const auto* earlier = named(before.pod_sets, pod_set.name);
    return pod_set.count > (earlier ? earlier->count : 0);
  });
}

}  // namespace

void hold_edited_job(Json& document, const Json& before, const Surroundings& surroundings) {
  const auto& configuration = surroundings.configuration;
  if (!surroundings.kinds || surroundings.by_oncue || member(document, "spec") == member(before, "spec"))
    return;
  const auto& name = text_of(member(document, "kind"));
  const auto type = type_of(text_of(member(document, "apiVersion")), name);
  const auto* kind = surroundings.kinds->of_type(type);
  if ((kind ? kind->gate.has_value() : type != job_type) ||
      !manages_namespace(surroundings.namespace_labels, configuration))
    return;
  const auto read = [&](const Json& each) -> JobOutline {
    const Change job{decode(name, each)};
    if (kind) return DescribedJob(*kind, job.as<OtherObject>(), {}).outline(configuration);
    return outline_of(job.as<Job>(), configuration);
  };
  const auto job = read(document);
  if (job.suspended || job.ending || !is_queued_itself(job)) return;
  const auto earlier = read(before);
  // An edit that the rules of a running job refuse is left for them.
  const bool may_resize = job.pod_sets.empty() || !job.pod_sets.front().min_count;
  if (earlier.queued && (earlier.suspended || (may_resize && has_grown(job, earlier))))
    document[kind ? kind->suspend : Pointer("/spec/suspend")] = true;
}

}  // namespace oncue
