#include "core/validation/annotation_rules.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/model/all_kinds.hpp"
#include "core/model/guard_rails.hpp"
#include "core/model/maintenance.hpp"
#include "core/model/prices.hpp"
#include "core/model/time_policy.hpp"
#include "core/schema/formats.hpp"

namespace oncue {
namespace {

const std::vector<std::string_view>& operator_annotations() {
  static const auto keys = [] {
    auto all = time_policy_keys();
    all.insert(all.end(), {names::extension_annotation, names::unavailable_annotation,
                           names::priority_classes_annotation, names::max_per_user_annotation,
                           names::prices_annotation, names::min_pods_annotation, names::gone_annotation});
    return all;
  }();
  return keys;
}

/// Empty unless `key` is one of them, or looks like one. That includes a prefix such as "oncue.io".
std::string_view annotation_meant(std::string_view kind, const std::string& key) {
  const auto slash = key.find('/');
  if (slash == std::string::npos ||
      (!key.starts_with("oncue") && likely_meant(key.substr(0, slash), {"oncue"}).empty()))
    return {};
  const auto meant = likely_meant("oncue" + key.substr(slash), operator_annotations());
  // Many short words, such as "note" and "zone", are close to this one.
  return meant == names::gone_annotation && key != meant && kind != MultiKueueCluster::kind ? "" : meant;
}

/// Empty if the annotation is read on this kind.
std::string_view proper_place_of(std::string_view key, std::string_view kind) {
  if (key == names::unavailable_annotation) return kind == Node::kind ? "" : "a Node";
  if (key == names::prices_annotation) return kind == ResourceFlavor::kind ? "" : "a ResourceFlavor";
  if (key == names::gone_annotation) return kind == MultiKueueCluster::kind ? "" : "a MultiKueueCluster";
  if (key == names::min_pods_annotation)
    return kind == ClusterQueue::kind || kind == Cohort::kind || kind == LocalQueue::kind ? "an elastic job"
                                                                                          : "";
  if (key == names::extension_annotation)
    return kind == Workload::kind ? "" : "the job's Workload, where an operator can set it";
  return kind == ClusterQueue::kind || kind == Cohort::kind ? "" : "a ClusterQueue or a Cohort";
}

bool is_class_list(const std::string& value) {
  return std::ranges::none_of(comma_separated(value),
                              [](const auto& name) { return format_problem("subdomain", name).has_value(); });
}

std::optional<std::string> value_problem(std::string_view key, const std::string& value) {
  const auto unless = [](bool is_valid, const char* advice) {
    return is_valid ? std::nullopt : std::optional<std::string>(advice);
  };
  if (key == names::unavailable_annotation)
    return unless(parse_maintenance(value).has_value(),
                  "must be a start and a later end, with their zones, such as "
                  "2030-01-05T08:00:00Z/2030-01-05T16:00:00Z");
  if (key == names::priority_classes_annotation)
    return unless(is_class_list(value), "must be names of priority classes, such as low,normal");
  if (key == names::max_per_user_annotation)
    return unless(parse_amounts(value).has_value(),
                  "must be resources with amounts, such as example.com/gpu=16,cpu=200");
  if (key == names::prices_annotation)
    return unless(parse_prices(value).has_value(),
                  "must be resources with the price of an hour, without a currency and with a decimal point, "
                  "such as example.com/gpu=2.50,memory=0.004/Gi");
  if (key == names::gone_annotation)
    return unless(value == "true" || value == "false", R"(must be "true" or "false")");
  // It is checked with the job's pod sets.
  if (key == names::min_pods_annotation) return std::nullopt;
  if (key != names::extension_annotation) return time_policy_problem(key, value);
  return unless(parse_whole_seconds(value).has_value(), whole_seconds_advice);
}

void check_own_annotation(std::string_view kind, const std::string& key, const std::string& value,
                          Findings& findings) {
  const auto path = entry_path("metadata.annotations", key);
  const auto meant = annotation_meant(kind, key);
  if (meant.empty()) {
    const bool is_queue = kind == ClusterQueue::kind || kind == Cohort::kind;
    if (!is_queue) return;
    if (key.starts_with("oncue/") && key != "oncue/chart") findings.not_acted_on(path);
    if (const auto ours = "oncue/" + key.substr(key.find('/') + 1); contains(time_policy_keys(), ours))
      findings.warnings.push_back(fmt::format("oncue does not act on {}; did you mean \"{}\"?", path, ours));
  } else if (meant != key) {
    findings.refuse(path, fmt::format("Invalid value: unknown annotation; did you mean \"{}\"?", meant));
  } else if (const auto place = proper_place_of(key, kind); !place.empty()) {
    findings.refuse(path, fmt::format("Forbidden: it has no effect on a {}; put it on {}", kind, place));
  } else if (const auto problem = value_problem(key, value)) {
    findings.refuse(path, fmt::format("Invalid value: \"{:.80}\": {}", value, *problem));
  }
}

void check_default_against_most(const Metadata& metadata, Findings& findings) {
  const auto policy =
      time_policy_of({share(ClusterQueue{metadata}), [](const std::string&) { return nullptr; }});
  if (!policy.allows_limit(std::chrono::floor<Seconds>(policy.default_time_limit)))
    findings.refuse(annotation_path("oncue/default-time-limit"),
                    "Invalid value: must be at most oncue/max-time-limit");
}

}  // namespace

void check_own_annotations(std::string_view kind, const Metadata& metadata, const Metadata* before,
                           Findings& findings) {
  for (const auto& [key, value] : metadata.labels) {
    if (contains(operator_annotations(), key) && !(before && before->labels.contains(key)))
      findings.refuse(entry_path("metadata.labels", key),
                      "Forbidden: it has no effect as a label; make it an annotation");
  }
  if (before ? before->annotations == metadata.annotations : metadata.annotations.empty()) return;
  for (const auto& [key, value] : metadata.annotations) {
    const auto* old = before ? lookup(before->annotations, key) : nullptr;
    if (!old || *old != value) check_own_annotation(kind, key, value, findings);
  }
  if ((kind == ClusterQueue::kind || kind == Cohort::kind) &&
      !(before && have_same_time_policy(metadata, *before)))
    check_default_against_most(metadata, findings);
}

}  // namespace oncue
