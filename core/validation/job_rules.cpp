#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/parse_scalars.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/schema/json.hpp"
#include "core/validation/elastic_rules.hpp"
#include "core/validation/rules.hpp"

namespace oncue {
namespace {

/// What Kubernetes demands of any new Job.
void check_pods(const Job& job, Findings& findings) {
  const auto& pod = job.spec.template_.spec;
  const std::string path = "spec.template.spec";
  if (pod.restart_policy != "Never" && pod.restart_policy != "OnFailure") {
    findings.refuse(path + ".restartPolicy", "Required value: must be Never or OnFailure");
  }
  if (pod.containers.empty()) findings.refuse(path + ".containers", "Required value: give at least one");
  for (std::size_t index = 0; index < pod.containers.size(); ++index) {
    const auto& container = pod.containers[index];
    const auto at = item_path(path + ".containers", index);
    if (container.image.empty()) findings.refuse(at + ".image", "Required value");
    for (const auto& [name, amount] : container.resources.requests) {
      if (const auto* limit = lookup(container.resources.limits, name); !limit || amount <= *limit) continue;
      findings.refuse(entry_path(at + ".resources.requests", name), "Invalid value: must be at most its limit");
    }
  }
  check_pod(pod, path, findings);
  check_tolerations(pod.tolerations, path + ".tolerations", findings);
  if (job.spec.completion_mode == "Indexed" && !job.spec.completions) {
    findings.refuse("spec.completions", "Required value: an Indexed Job needs it");
  }
}

Json without_placement(const PodTemplateSpec& pods) {
  auto spec = parse_json(pods.verbatim);
  spec.erase("affinity");
  return spec;
}

/// What Kubernetes demands of an edit.
void check_edit(const Job& job, const Job& before, Findings& findings) {
  if (job.spec.template_ != before.spec.template_) {
    if (!before.spec.suspend || before.status.start_time) {
      findings.refuse("spec.template",
                      "Invalid value: field is immutable, unless the Job is suspended and has no start time");
    } else if (without_placement(job.spec.template_) != without_placement(before.spec.template_)) {
      findings.refuse(
          "spec.template",
          "Invalid value: field is immutable, but for labels, annotations and where the pods may run");
    }
  }
  if (job.spec.completions != before.spec.completions &&
      (job.spec.completion_mode != "Indexed" || job.spec.completions != job.spec.parallelism)) {
    findings.refuse("spec.completions",
                    "Invalid value: field is immutable, unless the Job is Indexed and it equals parallelism");
  }
  if (job.spec.managed_by != before.spec.managed_by)
    findings.refuse("spec.managedBy", "Invalid value: field is immutable; delete the Job and create it anew");
  if (before.status.start_time && job.status.start_time != before.status.start_time && !job.spec.suspend) {
    findings.refuse("status.startTime", "Invalid value: field is immutable while the Job is not suspended");
  }
}

void check_annotations(const Job& job, const Job* before, Findings& findings) {
  const auto& annotations = job.metadata.annotations;
  const auto* least = lookup(annotations, names::min_parallelism_annotation);
  const bool unchanged =
      least && before && *least == value_of(before->metadata.annotations, names::min_parallelism_annotation);
  if (const auto count = min_parallelism(job).value_or(0);
      least && !unchanged && (count <= 0 || count >= job.spec.pod_count())) {
    findings.refuse(annotation_path(names::min_parallelism_annotation),
                    fmt::format("Invalid value: \"{}\": must be a whole number above 0 and below {}", *least,
                                job.spec.pod_count()));
  }
  if (const auto* flag = lookup(annotations, names::equal_completions_annotation); flag && !parse_flag(*flag)) {
    findings.refuse(annotation_path(names::equal_completions_annotation),
                    "Invalid value: must be \"true\" or \"false\"");
  }
  if (completions_follow_parallelism(job) &&
      (job.spec.completion_mode != "Indexed" || job.spec.completions != wanted_parallelism(job))) {
    findings.refuse(annotation_path(names::equal_completions_annotation),
                    "Invalid value: needs an Indexed Job whose completions equal its parallelism");
  }
  const auto& of_pods = job.spec.template_.metadata.annotations;
  if (!before || before->spec.template_.metadata.annotations != of_pods ||
      before->spec.pod_count() != job.spec.pod_count()) {
    check_topology_annotations(of_pods, job.spec.pod_count(), "spec.template.metadata.annotations", findings);
  }
}

void check_elasticity(const Job& job, const Job* before, Findings& findings) {
  const auto* earlier = before ? &before->metadata : nullptr;
  check_elastic_annotations(job.metadata, earlier, true, findings);
  if (!is_elastic(job.metadata)) return;
  check_min_pods(outline_of(share(job), {}), earlier, findings);
  check_elastic_topology(job.spec.template_.metadata.annotations,
                         before ? &before->spec.template_.metadata.annotations : nullptr,
                         "spec.template.metadata.annotations", findings);
  if (min_parallelism(job) && !(before && min_parallelism(*before))) {
    findings.refuse(annotation_path(names::min_parallelism_annotation),
                    fmt::format("Forbidden: an elastic job cannot have partial admission; remove this or {}",
                                names::elastic_annotation));
  }
}

/// What Kueue demands of an edit of a Job's size.
void check_size_edit(const Job& job, const Job& before, Findings& findings) {
  if (!before.spec.suspend && min_parallelism(before) && job.spec.parallelism != before.spec.parallelism)
    findings.refuse("spec.parallelism", fixed_while_running);
  if (!job.spec.suspend && completions_follow_parallelism(job) != completions_follow_parallelism(before))
    findings.refuse(annotation_path(names::equal_completions_annotation), fixed_while_running);
}

}  // namespace

void check_queueing(const Job& job, const Job* before, bool has_default_queue, Findings& findings) {
  const auto queued = [](const Job& each) { return Queued{each.metadata, !each.spec.suspend}; };
  check_queueing(queued(job), before ? std::optional(queued(*before)) : std::nullopt, has_default_queue,
                 findings);
  check_annotations(job, before, findings);
  check_elasticity(job, before, findings);
  if (before) check_size_edit(job, *before, findings);
}

void check_rules(const Job& job, const Job* before, bool has_default_queue, Findings& findings) {
  check_queueing(job, before, has_default_queue, findings);
  before ? check_edit(job, *before, findings) : check_pods(job, findings);
}

}  // namespace oncue
