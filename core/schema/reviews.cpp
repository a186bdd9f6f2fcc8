#include "core/schema/reviews.hpp"

#include <fmt/core.h>

#include "core/jobs/job_facts.hpp"
#include "core/model/base64.hpp"
#include "core/model/lookup.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/job_kinds/holding.hpp"
#include "core/schema/job_kinds/job_kinds.hpp"
#include "core/schema/rules.hpp"
#include "core/schema/versions.hpp"

namespace oncue {
namespace {

Json answered(const Json& review, Json response) {
  response["uid"] = at_path(review, "request.uid");
  return {{"apiVersion", member(review, "apiVersion")},
          {"kind", member(review, "kind")},
          {"response", std::move(response)}};
}

/// Kubernetes has judged the Job itself, and what it allows differs from release to release.
void check_job(const Job& job, const Job* before, const Surroundings& surroundings, Findings& findings) {
  const auto& configuration = surroundings.configuration;
  if (needs_admission(job, configuration) || (before && needs_admission(*before, configuration))) {
    check_queueing(job, before, surroundings.has_default_queue, findings);
  }
}

Findings findings_of(const Kind& kind, const Json& request, const Surroundings& surroundings) {
  auto document = member(request, "object");
  const auto& old = member(request, "oldObject");
  const auto before = old.is_null() ? std::nullopt : std::optional(decode(kind.name, old));
  Findings findings;
  const auto now = [&] { return Change{decode(kind.name, document)}; };
  const Change then{before.value_or(Object{})};
  if (kind.name == Job::kind) {
    check_job(*now().as<Job>(), then.as<Job>().get(), surroundings, findings);
  } else if (kind.name == Pod::kind) {
    check_queueing(*now().as<Pod>(), then.as<Pod>().get(), surroundings, findings);
  } else if (!is_read_by_controllers(kind.name)) {
    check_queueing(now().as<OtherObject>(), then.as<OtherObject>(), surroundings, findings);
  } else {
    const auto previous = before ? std::optional(Previous{old, *before}) : std::nullopt;
    admit_document(kind, document, previous ? &*previous : nullptr, surroundings, findings);
  }
  return findings;
}

}  // namespace

Json mutating_review(const Json& review, const Surroundings& surroundings) {
  const auto& job = at_path(review, "request.object");
  auto queued = job;
  hold_for_admission(queued, at_path(review, "request.oldObject").is_null(), surroundings);
  if (queued == job) return answered(review, {{"allowed", true}});
  return answered(
      review,
      {{"allowed", true}, {"patchType", "JSONPatch"}, {"patch", to_base64(to_text(Json::diff(job, queued)))}});
}

Json validating_review(const Json& review, const Surroundings& surroundings) {
  const auto& request = member(review, "request");
  const auto& name = text_of(at_path(request, "kind.kind"));
  const auto* described = surroundings.kinds->named(name);
  const auto* kind = described ? &described->resource : find_kind(name);
  // A kind that has been turned off may still be in the webhook's rules.
  if (!kind) return answered(review, {{"allowed", true}});
  const auto findings = findings_of(*kind, request, surroundings);
  Json response{{"allowed", findings.errors.empty()}, {"warnings", findings.warnings}};
  if (findings.errors.empty()) return answered(review, std::move(response));
  Json details{
      {"kind", kind->name}, {"group", kind->group}, {"name", at_path(request, "object.metadata.name")}};
  std::vector<std::string> lines;
  for (const auto& [field, message] : findings.errors) {
    details["causes"].push_back({{"reason", "FieldValueInvalid"}, {"field", field}, {"message", message}});
    lines.push_back(fmt::format("{}: {}", field, message));
  }
  response["status"] = {
      {"code", 422}, {"reason", "Invalid"}, {"message", joined(lines, "; ")}, {"details", details}};
  return answered(review, std::move(response));
}

Json conversion_review(const Json& review) {
  auto objects = Json::array();
  try {
    for (const auto& object : at_path(review, "request.objects")) {
      objects.push_back(converted(object, text_of(at_path(review, "request.desiredAPIVersion"))));
    }
  } catch (const BadInput& error) {
    return answered(review, {{"result", {{"status", "Failure"}, {"message", error.what()}}}});
  }
  return answered(review, {{"result", {{"status", "Success"}}}, {"convertedObjects", std::move(objects)}});
}

}  // namespace oncue
