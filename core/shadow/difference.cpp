#include "core/shadow/difference.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

/// Leaves out the resources of which a pod set uses none. Their flavor has no effect on quota.
std::map<std::pair<std::string, std::string>, std::string> charged_flavors(const Admission& admission) {
  std::map<std::pair<std::string, std::string>, std::string> flavors;
  for (const auto& pod_set : admission.pod_set_assignments) {
    for (const auto& [resource, flavor] : pod_set.flavors) {
      if (value_of(pod_set.resource_usage, resource) != Quantity{}) flavors[{pod_set.name, resource}] = flavor;
    }
  }
  return flavors;
}

std::map<std::pair<std::string, std::string>, Quantity> charges(const Admission& admission) {
  std::map<std::pair<std::string, std::string>, Quantity> amounts;
  for (const auto& pod_set : admission.pod_set_assignments) {
    for (const auto& [resource, amount] : pod_set.resource_usage) {
      if (amount != Quantity{}) amounts[{pod_set.name, resource}] = amount;
    }
  }
  return amounts;
}

/// Such as "main: 2 cpu in spot".
std::string usage_in_words(const Admission& admission) {
  std::vector<std::string> pod_sets;
  for (const auto& pod_set : admission.pod_set_assignments) {
    std::vector<std::string> amounts;
    for (const auto& [resource, amount] : pod_set.resource_usage)
      amounts.push_back(
          fmt::format("{} {} in {}", amount.text(), resource, value_of(pod_set.flavors, resource)));
    const auto prefix = admission.pod_set_assignments.size() > 1 ? pod_set.name + ": " : "";
    pod_sets.push_back(prefix + (amounts.empty() ? "no resources" : joined(amounts, ", ")));
  }
  return joined(pod_sets, "; ");
}

/// What follows "would" or "chose to".
std::string choice_in_words(const Choice& choice) {
  if (choice.admission) return "admit it with " + usage_in_words(*choice.admission);
  if (choice.victims.empty()) return "keep it pending" + (choice.reason ? ": " + describe(*choice.reason) : "");
  std::vector<std::string> victims;
  victims.reserve(choice.victims.size());
  for (const auto& victim : choice.victims) victims.push_back(victim.text());
  return fmt::format("preempt Workload{} {}", victims.size() == 1 ? "" : "s", joined(victims, ", "));
}

std::string span_in_words(Duration span) {
  return span < Seconds(10) ? fmt::format("{:.1f}s", std::chrono::duration<double>(span).count())
                            : format_age(span);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::optional<Difference::Kind> difference_between(const Choice& oncue, const Choice& kueue) {
  using Kind = Difference::Kind;
  if (!kueue.admission) return oncue.victims == kueue.victims ? std::nullopt : std::optional(Kind::Victims);
  if (!oncue.admission) return Kind::Wait;
  const auto theirs = charged_flavors(*kueue.admission);
  for (const auto& [slot, flavor] : charged_flavors(*oncue.admission)) {
    if (const auto* other = lookup(theirs, slot); other && *other != flavor) return Kind::Flavor;
  }
  return charges(*oncue.admission) == charges(*kueue.admission) ? std::nullopt : std::optional(Kind::Charge);
}

std::string describe(const Difference& difference, Time now) {
  using Kind = Difference::Kind;
  const auto span = span_in_words(difference.until.value_or(now) - difference.since);
  switch (difference.kind) {
    case Kind::Admission:
      if (difference.kueue.admission)
        return fmt::format("oncue would have admitted it {} before Kueue did", span);
      return fmt::format("oncue would {}; Kueue {} it pending for {}", choice_in_words(difference.oncue),
                         difference.until ? "kept" : "has kept", span);
    case Kind::Order:
      return fmt::format("oncue would have admitted it, and Kueue admitted {} instead", difference.other);
    case Kind::Disruption:
      if (difference.until)
        return fmt::format("for {}, a take-over would have stopped it: {}", span, difference.why);
      return "a take-over would stop it: " + difference.why;
    case Kind::UnsupportedObject:
    case Kind::UnsupportedSetting:
      return fmt::format("oncue {} serve it: {}", difference.until ? "could not" : "cannot", difference.why);
    default:
      return fmt::format("Kueue chose to {}; oncue would {}", choice_in_words(difference.kueue),
                         choice_in_words(difference.oncue));
  }
}

std::string describe(const TakeoverVerdict& verdict) {
  const auto counts = fmt::format("So far oncue agrees with {} of Kueue's, and has found {} and {} of timing.",
                                  counted(verdict.agreements, "decision"),
                                  counted(verdict.lasting, "lasting difference"), verdict.passing);
  if (verdict.answer == TakeoverVerdict::Answer::Unknown)
    return counts + " It is too early to say whether a take-over is safe.";
  if (verdict.answer == TakeoverVerdict::Answer::Safe)
    return counts + " A take-over is safe: it would stop no running job, and oncue can serve every object.";
  std::vector<std::string> reasons;
  if (verdict.disruptions > 0)
    reasons.push_back("it would stop " + counted(verdict.disruptions, "running job"));
  if (verdict.unsupported_objects > 0)
    reasons.push_back("oncue cannot serve " + counted(verdict.unsupported_objects, "object"));
  return fmt::format("{} A take-over is not safe: {}.", counts, joined(reasons, ", and "));
}

}  // namespace oncue
