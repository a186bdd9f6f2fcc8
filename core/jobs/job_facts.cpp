#include "core/jobs/job_facts.hpp"

#include <algorithm>
#include <array>

#include "core/common/lookup.hpp"
#include "core/common/parse_scalars.hpp"
#include "core/model/elastic.hpp"

namespace oncue {
namespace {

/// Counts the indexes below `completions` in a list such as "0,3-5".
std::int64_t count_indexes(std::string_view list, std::int64_t completions) {
  std::int64_t count = 0;
  while (!list.empty()) {
    const auto range = list.substr(0, list.find(','));
    list.remove_prefix(std::min(range.size() + 1, list.size()));
    const auto dash = range.find('-');
    const auto first = parse_integer(range.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : parse_integer(range.substr(dash + 1));
    if (first && last) count += std::max<std::int64_t>(std::min(*last, completions - 1) - *first + 1, 0);
  }
  return count;
}

}  // namespace

bool has_outcome(const JobStatus& status) {
  return holds(status.conditions, "FailureTarget") || holds(status.conditions, "SuccessCriteriaMet");
}

bool is_system_namespace(const Labels& namespace_labels, const Configuration& configuration) {
  const auto name = value_of(namespace_labels, names::namespace_name_label);
  return name == "kube-system" || name == configuration.namespace_;
}

bool manages_namespace(const Labels& namespace_labels, const Configuration& configuration) {
  const auto& selector = configuration.managed_jobs_namespace_selector;
  return !is_system_namespace(namespace_labels, configuration) &&
         (!selector || selector->selects(namespace_labels));
}

bool is_queued(const Metadata& job, const Configuration& configuration) {
  return configuration.manage_jobs_without_queue_name || !queue_name(job).empty();
}

bool needs_admission(const Job& job, const Configuration& configuration) {
  return is_enabled(job_framework, configuration) && is_queued(job.metadata, configuration);
}

bool is_enabled(std::string_view framework, const Configuration& configuration) {
  return contains(configuration.integrations.frameworks, framework);
}

std::string queue_name(const Metadata& job) { return value_of(job.labels, names::queue_label); }

std::string prebuilt_workload_name(const Metadata& job) {
  const auto annotated = value_of(job.annotations, names::prebuilt_workload);
  return annotated.empty() ? value_of(job.labels, names::prebuilt_workload) : annotated;
}

std::optional<std::int32_t> min_parallelism(const Job& job) {
  return parse_integer<std::int32_t>(value_of(job.metadata.annotations, names::min_parallelism_annotation));
}

std::optional<std::int32_t> time_limit(const Metadata& job) {
  return parse_integer<std::int32_t>(value_of(job.labels, names::time_limit_label));
}

bool completions_follow_parallelism(const Job& job) {
  return parse_flag(value_of(job.metadata.annotations, names::equal_completions_annotation)).value_or(false);
}

std::int32_t wanted_parallelism(const Job& job) {
  const auto* noted = lookup(job.metadata.annotations, names::wanted_parallelism_annotation);
  const auto wanted = noted && is_elastic(job.metadata) ? parse_integer<std::int32_t>(*noted) : std::nullopt;
  return wanted >= 0 ? *wanted : job.spec.parallelism;
}

bool may_have_pods(const Job& job) {
  // While `Suspended` is False, Kubernetes' Job controller may not have seen `spec.suspend` yet. But once the
  // outcome is decided, it creates no Pods and leaves that condition alone.
  const auto* suspended = find_condition(job.status.conditions, "Suspended");
  return job.status.active > 0 || job.status.terminating > 0 ||
         (suspended && suspended->status == "False" && !has_outcome(job.status));
}

bool pods_are_ready(const Job& job) {
  const auto& status = job.status;
  if (has_outcome(status)) return true;
  const auto succeeded = std::ssize(status.uncounted_terminated_pods.succeeded) + status.succeeded;
  // A Job without completions replaces no pod once one has succeeded.
  if (!job.spec.completions && succeeded > 0) return status.ready >= status.active;
  const auto failed = count_indexes(status.failed_indexes, job.spec.completions.value_or(0));
  return succeeded + failed + status.ready >= job.spec.pod_count();
}

std::int32_t reclaimable_pods(const Job& job) {
  const std::int64_t completions = job.spec.completions.value_or(job.spec.parallelism);
  std::int64_t done = job.status.succeeded;
  if (job.spec.completion_mode == "Indexed") {
    done = count_indexes(job.status.completed_indexes, completions) +
           count_indexes(job.status.failed_indexes, completions);
  }
  if (job.spec.pod_count() <= 1) return 0;
  const auto left = std::clamp<std::int64_t>(completions - done, 0, job.spec.pod_count());
  return job.spec.pod_count() - static_cast<std::int32_t>(left);
}

}  // namespace oncue
