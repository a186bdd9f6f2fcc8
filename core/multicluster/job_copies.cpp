#include "core/multicluster/job_copies.hpp"

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/pod_set_sites.hpp"
#include "core/jobs/injection.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/multicluster/workload_copies.hpp"

namespace oncue {
namespace {

void erase_at(Json& document, const Pointer& place) {
  if (!at_pointer(document, place).is_null()) document[place.parent_pointer()].erase(place.back());
}

/// The job without its status, as a worker's own controller is to run it.
Json runnable_content(const DispatchedKind& kind, const OtherObject& job) {
  auto content = parse_stored(job.content);
  content.erase("status");
  if (!kind.managed_by) return content;
  erase_at(content, *kind.managed_by);
  // The worker could otherwise delete a finished job before its end is known here, and it would run again.
  erase_at(content, kind.managed_by->parent_pointer() / "ttlSecondsAfterFinished");
  return content;
}

/// What the Job controller's API server generates, it generates again on the worker.
void drop_generated_selector(Json& spec) {
  if (member(spec, "manualSelector") == true) return;
  spec.erase("selector");
  for (const auto* label : generated_job_labels) erase_at(spec, pointer_to("template.metadata.labels") / label);
}

std::int32_t pods_asked_by(const Json& spec) {
  return std::min(spec.value("parallelism", 1), spec.value("completions", INT32_MAX));
}

/// Returns whether the Job is now smaller than it asked to be.
bool limit_parallelism(Json& spec, const Workload& workload) {
  const auto granted = granted_counts(workload).begin()->second;
  const auto wanted = pods_asked_by(spec);
  if (wanted > granted) spec["parallelism"] = granted;
  return wanted > granted;
}

void name_workload(Metadata& copy, const std::string& name) {
  copy.annotations[names::prebuilt_workload] = name;
  copy.labels.erase(names::prebuilt_workload);
  if (name.size() <= longest_label_value) copy.labels[names::prebuilt_workload] = name;
}

bool passes_on_spec(const DispatchedKind& kind, const OtherObject& job) {
  return kind.description && (kind.is_set() || kind.description->reader == JobKind::Reader::RayService ||
                              (kind.description->elastic && is_elastic(job.metadata)));
}

/// Each cluster writes its own admission into `suspend` and the templates, so those are left out.
Json passed_on_part(const DispatchedKind& kind, const OtherObject& job) {
  auto content = runnable_content(kind, job);
  if (kind.is_set()) return content;
  for (const auto& site : find_sites(kind.description->pod_sets, content)) erase_at(content, site.place);
  erase_at(content, kind.description->suspend);
  return content;
}

void pass_on_spec(const DispatchedKind& kind, const OtherObject& job, Metadata& metadata, Json& content) {
  const auto part = passed_on_part(kind, job);
  // Compare digests and not specs, since the worker's webhooks may change what is written.
  const auto digest = shape_digest(to_text(part));
  const auto synced = std::exchange(metadata.annotations[names::synced_spec_annotation], digest);
  // Kueue passes on no edit of a set. Making up for that would restart its Pods at a take-over.
  if (synced == digest || (synced.empty() && kind.is_set())) return;
  const auto before = content;
  content.merge_patch(part);
  if (kind.is_set()) return;
  const auto earlier_sites = find_sites(kind.description->pod_sets, before);
  for (const auto& site : find_sites(kind.description->pod_sets, parse_stored(job.content))) {
    const auto* earlier = named(earlier_sites, site.name);
    if (earlier && !at_pointer(before, earlier->place).is_null()) content[site.place] = before[earlier->place];
  }
}

/// Kubernetes lets neither a Job's counters fall, nor its start time change while it runs. And its template can
/// be restored only while it has no start time.
void keep_job_history(Json& status, const Json& job, bool has_ended) {
  const auto& own = member(job, "status");
  for (const auto* counter : {"succeeded", "failed"}) {
    if (member(own, counter) > member(status, counter)) status[counter] = own[counter];
  }
  if (const auto& started = member(own, "startTime"); !started.is_null()) {
    status["startTime"] = started;
    if (status.contains("completionTime"))
      status["completionTime"] = std::max(status["completionTime"], started);
  } else if (at_path(job, "spec.suspend") == true && !has_ended) {
    status.erase("startTime");
  }
}

/// An autoscaler adds Nodes for a Pod that is shown as Unschedulable, even if it is gated.
void keep_pod_gated(Json& status, const Json& own) {
  if (own.contains("qosClass")) status["qosClass"] = own["qosClass"];
  if (at_path(status, "conditions[PodScheduled].status") == "True") return;
  auto conditions = Json::array();
  if (const auto& gated = at_path(own, "conditions[PodScheduled]"); !gated.is_null())
    conditions.push_back(gated);
  for (const auto& each : member(status, "conditions")) {
    if (member(each, "type") != "PodScheduled") conditions.push_back(each);
  }
  status.erase("conditions");
  if (!conditions.empty()) status["conditions"] = std::move(conditions);
}

}  // namespace

OtherObject job_copy_of(const DispatchedKind& kind, const OtherObject& job, const Workload& workload,
                        const std::string& origin) {
  Metadata metadata{.name = job.metadata.name,
                    .namespace_ = job.metadata.namespace_,
                    .labels = job.metadata.labels,
                    .annotations = job.metadata.annotations};
  for (const auto* name :
       {names::user_annotation, names::min_pods_annotation, names::wanted_parallelism_annotation,
        "kubectl.kubernetes.io/last-applied-configuration"})
    metadata.annotations.erase(name);
  metadata.labels[names::origin_label] = origin;
  metadata.annotations[names::origin_uid_annotation] = job.metadata.uid;
  // The Workloads of a set of several groups are found by their names, which follow from the UID.
  if (!kind.is_set() || kind.description->gate->group_label.empty())
    name_workload(metadata, workload.metadata.name);
  if (passes_on_spec(kind, job))
    metadata.annotations[names::synced_spec_annotation] = shape_digest(to_text(passed_on_part(kind, job)));

  auto content = runnable_content(kind, job);
  if (kind.is_job()) {
    auto& spec = content["spec"];
    spec["suspend"] = true;
    drop_generated_selector(spec);
    if (limit_parallelism(spec, workload)) {
      metadata.annotations.erase(names::min_parallelism_annotation);
      if (completions_follow_parallelism({job.metadata})) spec["completions"] = spec["parallelism"];
    }
  } else if (kind.description && !kind.is_set()) {
    content[kind.description->suspend] = true;
    if (kind.description->reader == JobKind::Reader::TrainJob) remove_own_patches(content);
  }
  return {std::move(metadata), job.own_kind, to_text(content)};
}

bool is_copy_of(const OtherObject& copy, const OtherObject& job) {
  const auto* uid = lookup(copy.metadata.annotations, names::origin_uid_annotation);
  return copy.metadata.name == job.metadata.name && (!uid || *uid == job.metadata.uid);
}

bool can_follow_size(const DispatchedKind& kind, const OtherObject& job, const Workload& workload) {
  if (!is_elastic(job.metadata)) return true;
  const auto granted = granted_counts(workload);
  // The job may be raised again before its Workload is lowered, and the worker's copy could not follow that.
  const auto is_lowered_to = [&](const std::string& name, std::int32_t count) {
    const auto* pod_set = named(workload.spec.pod_sets, name);
    return !pod_set || std::min(workload.pods_needed(*pod_set), granted.at(name)) <= count;
  };
  const auto content = parse_stored(job.content);
  if (kind.is_job()) return is_lowered_to(main_pod_set, pods_asked_by(content["spec"]));
  return !kind.description ||
         std::ranges::all_of(find_sites(kind.description->pod_sets, content), [&](const PodSetSite& site) {
           return site.count <= value_of(granted, site.name) && is_lowered_to(site.name, site.count);
         });
}

std::optional<OtherObject> revised_job_copy(const DispatchedKind& kind, const OtherObject& copy,
                                            const OtherObject& job, const Workload& workload) {
  const bool follows_size = can_follow_size(kind, job, workload);
  const bool resizes = is_elastic(workload.metadata) && follows_size;
  auto metadata = copy.metadata;
  // The worker keeps its Workload's class like this label.
  if (const auto* wanted = lookup(job.metadata.labels, names::priority_class_label))
    metadata.labels[names::priority_class_label] = *wanted;
  const bool is_relabelled = metadata.labels != copy.metadata.labels;
  if (!resizes && !is_relabelled && !passes_on_spec(kind, job)) return std::nullopt;
  const auto stored = parse_stored(copy.content);
  auto content = stored;
  if (resizes && prebuilt_workload_name(metadata) != workload.metadata.name)
    name_workload(metadata, workload.metadata.name);
  if (kind.is_job() && resizes) {
    auto wanted = parse_stored(job.content)["spec"];
    if (!limit_parallelism(wanted, workload) && wanted.contains("completions"))
      content["spec"]["completions"] = wanted["completions"];
    content["spec"]["parallelism"] = wanted["parallelism"];
  } else if (passes_on_spec(kind, job) && follows_size) {
    pass_on_spec(kind, job, metadata, content);
  }
  if (content == stored && !is_relabelled && metadata.annotations == copy.metadata.annotations)
    return std::nullopt;
  return OtherObject{std::move(metadata), copy.own_kind, to_text(content)};
}

std::optional<OtherObject> with_status_of(const DispatchedKind& kind, const OtherObject& job,
                                          const OtherObject* copy) {
  auto content = parse_stored(job.content);
  auto own = member(content, "status");
  if (own.is_null()) own = Json::object();
  auto status = copy ? member(parse_stored(copy->content), "status") : Json();
  if (status.is_null()) status = Json::object();
  if (kind.is_job()) keep_job_history(status, content, copy && kind.activity_of(*copy).ended);
  if (kind.is_pod()) keep_pod_gated(status, own);
  if (status == own) return std::nullopt;
  content["status"] = std::move(status);
  return OtherObject{job.metadata, job.own_kind, to_text(content)};
}

}  // namespace oncue
