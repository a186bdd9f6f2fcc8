#include <fmt/core.h>

#include "core/jobs/job_facts.hpp"
#include "core/model/lookup.hpp"
#include "core/play/stand_ins.hpp"
#include "core/schema/formats.hpp"
#include "core/schema/json.hpp"
#include "core/schema/rules.hpp"

namespace oncue {
namespace {

std::string label_path(const char* name) { return entry_path("metadata.labels", name); }
std::string annotation_path(const char* name) { return entry_path("metadata.annotations", name); }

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
  if (before.status.start_time && job.status.start_time != before.status.start_time && !job.spec.suspend) {
    findings.refuse("status.startTime", "Invalid value: field is immutable while the Job is not suspended");
  }
}

void check_labels(const Job& job, Findings& findings) {
  const auto& labels = job.metadata.labels;
  for (const auto* name : {names::queue_label, names::prebuilt_workload}) {
    const auto* value = lookup(labels, name);
    if (const auto problem = value ? format_problem("subdomain", *value) : std::nullopt) {
      findings.refuse(label_path(name), fmt::format("Invalid value: \"{}\": {}", *value, *problem));
    }
  }
  if (labels.contains(names::time_limit_label) && time_limit(job).value_or(0) <= 0) {
    findings.refuse(label_path(names::time_limit_label),
                    "Invalid value: must be a whole number of seconds above 0");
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
      (job.spec.completion_mode != "Indexed" || job.spec.completions != job.spec.parallelism)) {
    findings.refuse(annotation_path(names::equal_completions_annotation),
                    "Invalid value: needs an Indexed Job whose completions equal its parallelism");
  }
  for (const auto* name : {run_time_annotation, start_time_annotation, stop_time_annotation}) {
    if (const auto* span = lookup(annotations, name); span && !parse_duration(*span)) {
      findings.refuse(annotation_path(name),
                      fmt::format("Invalid value: \"{}\": must be a duration, such as 90s", *span));
    }
  }
  check_admission_annotations(job.metadata, before ? &before->metadata : nullptr, findings);
  const auto& of_pods = job.spec.template_.metadata.annotations;
  if (!before || before->spec.template_.metadata.annotations != of_pods ||
      before->spec.pod_count() != job.spec.pod_count()) {
    check_topology_annotations(of_pods, job.spec.pod_count(), "spec.template.metadata.annotations", findings);
  }
}

/// What Kueue demands of an edit.
void check_queueing_edit(const Job& job, const Job& before, bool has_default_queue, Findings& findings) {
  const bool running = !job.spec.suspend;
  const auto changed = [&](const char* label) {
    return value_of(job.metadata.labels, label) != value_of(before.metadata.labels, label);
  };
  const auto fixed = [&](bool broken, const std::string& path) {
    if (broken) findings.refuse(path, "Invalid value: field is immutable while the Job is not suspended");
  };
  fixed(running && changed(names::queue_label), label_path(names::queue_label));
  fixed(running && prebuilt_workload_name(job) != prebuilt_workload_name(before),
        label_path(names::prebuilt_workload));
  fixed((running || !before.spec.suspend) && changed(names::time_limit_label),
        label_path(names::time_limit_label));
  fixed(!before.spec.suspend && min_parallelism(before) && job.spec.parallelism != before.spec.parallelism,
        "spec.parallelism");
  fixed(running && completions_follow_parallelism(job) != completions_follow_parallelism(before),
        annotation_path(names::equal_completions_annotation));
  if (has_default_queue && changed(names::queue_label) && queue_name(job).empty()) {
    findings.refuse(label_path(names::queue_label), "Required value: the namespace has a default queue");
  }
  if (!changed(names::priority_class_label)) return;
  fixed(running && !before.metadata.labels.contains(names::priority_class_label),
        label_path(names::priority_class_label));
  if (value_of(job.metadata.labels, names::priority_class_label).empty()) {
    findings.refuse(label_path(names::priority_class_label),
                    "Invalid value: cannot be removed; name another class");
  }
}

}  // namespace

void check_queueing(const Job& job, const Job* before, bool has_default_queue, Findings& findings) {
  check_labels(job, findings);
  check_annotations(job, before, findings);
  if (before) check_queueing_edit(job, *before, has_default_queue, findings);
}

void check_rules(const Job& job, const Job* before, bool has_default_queue, Findings& findings) {
  check_queueing(job, before, has_default_queue, findings);
  before ? check_edit(job, *before, findings) : check_pods(job, findings);
}

}  // namespace oncue
