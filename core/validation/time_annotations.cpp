#include "core/validation/time_annotations.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/model/all_kinds.hpp"
#include "core/model/maintenance.hpp"
#include "core/model/time_policy.hpp"

namespace oncue {
namespace {

const std::vector<std::string_view>& time_annotation_keys() {
  static const auto keys = [] {
    auto all = time_policy_keys();
    all.insert(all.end(), {names::extension_annotation, names::unavailable_annotation});
    return all;
  }();
  return keys;
}

/// Empty unless `key` is one of them, or looks like one. That includes a prefix such as "oncue.io".
std::string_view time_annotation_meant(const std::string& key) {
  const auto slash = key.find('/');
  if (slash == std::string::npos ||
      (!key.starts_with("oncue") && likely_meant(key.substr(0, slash), {"oncue"}).empty()))
    return {};
  return likely_meant("oncue" + key.substr(slash), time_annotation_keys());
}

/// Empty if the annotation is read on this kind.
std::string_view proper_place_of(std::string_view key, std::string_view kind) {
  if (key == names::unavailable_annotation) return kind == Node::kind ? "" : "a Node";
  if (key == names::extension_annotation)
    return kind == Workload::kind ? "" : "the job's Workload, where an operator can set it";
  return kind == ClusterQueue::kind || kind == Cohort::kind ? "" : "a ClusterQueue or a Cohort";
}

std::optional<std::string> value_problem(std::string_view key, const std::string& value) {
  if (key == names::unavailable_annotation) {
    if (parse_maintenance(value)) return std::nullopt;
    return "must be a start and a later end, with their zones, such as "
           "2030-01-05T08:00:00Z/2030-01-05T16:00:00Z";
  }
  if (key != names::extension_annotation) return time_policy_problem(key, value);
  return parse_whole_seconds(value) ? std::nullopt : std::optional<std::string>(whole_seconds_advice);
}

void check_time_annotation(std::string_view kind, const std::string& key, const std::string& value,
                           Findings& findings) {
  const auto path = entry_path("metadata.annotations", key);
  const auto meant = time_annotation_meant(key);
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
  const auto policy = time_policy_of(ClusterQueue{metadata}, [](const std::string&) { return nullptr; });
  if (!policy.allows_limit(std::chrono::floor<Seconds>(policy.default_time_limit)))
    findings.refuse(annotation_path("oncue/default-time-limit"),
                    "Invalid value: must be at most oncue/max-time-limit");
}

}  // namespace

void check_time_annotations(std::string_view kind, const Metadata& metadata, const Metadata* before,
                            Findings& findings) {
  for (const auto& [key, value] : metadata.labels) {
    if (contains(time_annotation_keys(), key) && !(before && before->labels.contains(key)))
      findings.refuse(entry_path("metadata.labels", key),
                      "Forbidden: it has no effect as a label; make it an annotation");
  }
  if (before ? before->annotations == metadata.annotations : metadata.annotations.empty()) return;
  for (const auto& [key, value] : metadata.annotations) {
    const auto* old = before ? lookup(before->annotations, key) : nullptr;
    if (!old || *old != value) check_time_annotation(kind, key, value, findings);
  }
  if ((kind == ClusterQueue::kind || kind == Cohort::kind) &&
      !(before && have_same_time_policy(metadata, *before)))
    check_default_against_most(metadata, findings);
}

}  // namespace oncue
