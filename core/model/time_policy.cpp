#include "core/model/time_policy.hpp"

#include <ranges>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

struct ChoiceField {
  bool TimePolicy::*field;
  const char* if_true;
  const char* if_false;
};

using PolicyField = std::variant<ChoiceField, Duration TimePolicy::*, std::optional<Duration> TimePolicy::*>;

const std::map<std::string_view, PolicyField>& policy_fields() {
  static const std::map<std::string_view, PolicyField> fields{
      {"oncue/backfill", ChoiceField{&TimePolicy::backfills, "Easy", "None"}},
      {"oncue/without-limit", ChoiceField{&TimePolicy::passes_without_limit, "Preemptible", "Wait"}},
      {"oncue/promise-after", &TimePolicy::promise_after},
      {"oncue/yield-after", &TimePolicy::yield_after},
      {"oncue/default-time-limit", &TimePolicy::default_time_limit},
      {"oncue/max-time-limit", &TimePolicy::max_time_limit},
      {"oncue/min-run-time", &TimePolicy::min_run_time},
      {"oncue/min-borrowed-run-time", &TimePolicy::min_borrowed_run_time},
      {"oncue/preemption-notice", &TimePolicy::preemption_notice},
      {"oncue/ageing-step", &TimePolicy::ageing_step},
      {"oncue/replace-host-after", &TimePolicy::replace_host_after}};
  return fields;
}

/// Returns false, and changes nothing, if the value is not valid.
bool set_field(TimePolicy& policy, const PolicyField& field, const std::string& value) {
  return std::visit(Visitor{[&](const ChoiceField& choice) {
                              const bool valid = value == choice.if_true || value == choice.if_false;
                              if (valid) policy.*choice.field = value == choice.if_true;
                              return valid;
                            },
                            [&](auto member) {
                              const auto span = parse_whole_seconds(value);
                              if (span) policy.*member = *span;
                              return span.has_value();
                            }},
                    field);
}

void overlay(TimePolicy& policy, const Metadata& metadata) {
  for (const auto& [key, value] : metadata.annotations) {
    if (const auto* field = lookup(policy_fields(), key)) set_field(policy, *field, value);
  }
}

}  // namespace

std::optional<Seconds> TimePolicy::limit_by_default() const {
  const auto limit = std::chrono::floor<Seconds>(default_time_limit);
  if (limit > Seconds{} && allows_limit(limit)) return limit;
  return max_time_limit > Duration{} ? std::optional(std::chrono::floor<Seconds>(max_time_limit))
                                     : std::nullopt;
}

const std::vector<std::string_view>& time_policy_keys() {
  static const auto keys = [] {
    std::vector<std::string_view> all;
    for (const auto& [key, field] : policy_fields()) all.push_back(key);
    return all;
  }();
  return keys;
}

std::optional<std::string> time_policy_problem(std::string_view key, const std::string& value) {
  const auto& field = policy_fields().at(key);
  if (TimePolicy unused; set_field(unused, field, value)) return std::nullopt;
  const auto* choice = std::get_if<ChoiceField>(&field);
  return choice ? fmt::format("must be {} or {}", choice->if_true, choice->if_false) : whole_seconds_advice;
}

bool have_same_time_policy(const Metadata& one, const Metadata& other) {
  return one.annotations == other.annotations ||
         std::ranges::all_of(time_policy_keys(), [&](std::string_view key) {
           return value_of(one.annotations, std::string(key)) == value_of(other.annotations, std::string(key));
         });
}

TimePolicy time_policy_of(const QueueLineage& lineage) {
  TimePolicy policy;
  for (const auto& cohort : std::views::reverse(lineage.cohorts)) overlay(policy, cohort->metadata);
  if (lineage.queue) overlay(policy, lineage.queue->metadata);
  return policy;
}

std::optional<Duration> parse_whole_seconds(std::string_view text) {
  const auto span = parse_duration(text);
  return span && *span % Seconds(1) == Duration{} && *span <= Seconds(INT32_MAX) ? span : std::nullopt;
}

}  // namespace oncue
