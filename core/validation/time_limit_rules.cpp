#include "core/validation/time_limit_rules.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/model/all_kinds.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

const Json& label_in(const Json& document, const char* name) {
  return member(at_path(document, "metadata.labels"), name);
}

TimePolicy policy_in(const Json& document, const Json& local_queue, const ValidationContext& context) {
  if (!local_queue.is_string()) return {};
  return time_policy_of(
      context.lineage(Key{text_of(at_path(document, "metadata.namespace")), text_of(local_queue)}));
}

bool has_same_queue_and_limit(const Json& document, const Json& before) {
  return !before.is_null() &&
         std::ranges::all_of(std::array{names::queue_label, names::time_limit_label}, [&](const char* name) {
           return label_in(document, name) == label_in(before, name);
         });
}

/// One with a status comes from a snapshot, and was submitted long ago.
bool is_submitted_directly(const Json& workload) {
  return at_path(workload, "metadata.ownerReferences").empty() &&
         at_path(workload, "status.conditions").empty();
}

void refuse_above_most(std::optional<std::int64_t> seconds, const TimePolicy& policy, std::string path,
                       Findings& findings) {
  if (policy.max_time_limit == Duration{} || (seconds && policy.allows_limit(Seconds(*seconds)))) return;
  findings.refuse(std::move(path),
                  fmt::format("{}: must be at most {}, the oncue/max-time-limit of its ClusterQueue in seconds",
                              seconds ? fmt::format("Invalid value: {}", *seconds) : "Required value",
                              std::chrono::floor<Seconds>(policy.max_time_limit).count()));
}

void check_workload_limit(const Json& workload, const Json& before, const ValidationContext& context,
                          Findings& findings) {
  const auto& limit = at_path(workload, "spec.maximumExecutionTimeSeconds");
  const auto& queue = at_path(workload, "spec.queueName");
  const auto extension = [](const Json& each) {
    return member(at_path(each, "metadata.annotations"), names::extension_annotation);
  };
  if (limit.is_null() && !extension(workload).is_null() && extension(workload) != extension(before)) {
    findings.refuse(annotation_path(names::extension_annotation),
                    "Forbidden: the Workload has no maximumExecutionTimeSeconds to extend; if its Job has "
                    "activeDeadlineSeconds, raise that");
  }
  // The scheduler holds back a job's Workload. Refusing that would leave the job without a reason.
  const bool applies = before.is_null() ? is_submitted_directly(workload)
                                        : at_path(workload, "metadata.ownerReferences").empty() &&
                                              (limit != at_path(before, "spec.maximumExecutionTimeSeconds") ||
                                               queue != at_path(before, "spec.queueName"));
  if (!applies) return;
  refuse_above_most(limit.is_number() ? std::optional(limit.get<std::int64_t>()) : std::nullopt,
                    policy_in(workload, queue, context), "spec.maximumExecutionTimeSeconds", findings);
}

}  // namespace

void give_default_time_limit(Json& document, const Json& before, const ValidationContext& context) {
  if (!label_in(document, names::time_limit_label).is_null() || has_same_queue_and_limit(document, before))
    return;
  auto policy = policy_in(document, label_in(document, names::queue_label), context);
  // That is a limit of its own. It can be raised, so the maximum still applies.
  if (member(document, "kind") == Job::kind && !at_path(document, "spec.activeDeadlineSeconds").is_null())
    policy.default_time_limit = {};
  if (const auto limit = policy.limit_by_default())
    document["metadata"]["labels"][names::time_limit_label] = std::to_string(limit->count());
}

void give_workload_default_time_limit(Json& document, const ValidationContext& context) {
  if (!is_submitted_directly(document) || !at_path(document, "spec.maximumExecutionTimeSeconds").is_null())
    return;
  if (const auto limit = policy_in(document, at_path(document, "spec.queueName"), context).limit_by_default())
    document["spec"]["maximumExecutionTimeSeconds"] = limit->count();
}

void check_time_limit(const Json& document, const Json& before, const ValidationContext& context,
                      Findings& findings) {
  if (member(document, "kind") == Workload::kind)
    return check_workload_limit(document, before, context, findings);
  const auto& queue = label_in(document, names::queue_label);
  if (queue.is_null() || has_same_queue_and_limit(document, before) ||
      !manages_namespace(context.namespace_labels, context.configuration))
    return;
  const auto& limit = label_in(document, names::time_limit_label);
  // The edit of a Pod gets no default, as that of a job does. Other objects without a limit are services.
  const bool must_name_one = member(document, "kind") == Pod::kind && !before.is_null() &&
                             !at_path(document, "metadata.annotations").contains(names::parent_annotation);
  const auto seconds = parse_integer<std::int32_t>(text_of(limit));
  if (seconds || (limit.is_null() && must_name_one))
    refuse_above_most(seconds, policy_in(document, queue, context), label_path(names::time_limit_label),
                      findings);
}

void refuse_extension(const Json& document, const Json& before, const ValidationContext& context,
                      Findings& findings) {
  constexpr auto advice = "ask an operator, who may edit ClusterQueues";
  for (const auto* name : {names::extension_annotation, names::active_deadline_annotation}) {
    if (member(document, "kind") == Workload::kind && member(at_path(document, "metadata.annotations"), name) !=
                                                          member(at_path(before, "metadata.annotations"), name))
      findings.refuse(annotation_path(name),
                      fmt::format("Forbidden: you may not change a time limit this way; {}", advice));
  }
  const auto& had = at_path(before, "spec.activeDeadlineSeconds");
  const auto& has = at_path(document, "spec.activeDeadlineSeconds");
  if (!had.is_null() && (has.is_null() || has > had) && at_path(before, "spec.suspend") != true &&
      policy_in(before, label_in(before, names::queue_label), context).backfills) {
    findings.refuse(
        "spec.activeDeadlineSeconds",
        fmt::format(
            "Forbidden: its ClusterQueue plans by this limit, so you may not raise it while the Job runs; {}",
            advice));
  }
}

}  // namespace oncue
