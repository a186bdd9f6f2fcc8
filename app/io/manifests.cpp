#include "app/io/manifests.hpp"

#include <algorithm>

#include "actors/api_server/route.hpp"
#include "app/daemon/startup.hpp"
#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_key.hpp"
#include "core/model/job.hpp"
#include "core/model/workload.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/versions.hpp"
#include "core/validation/configuration_source.hpp"

namespace oncue {
namespace {

/// The kinds that are built in, or described, or defined by one of the manifests.
std::map<std::string, Ref<Kind>> kinds_for(const std::vector<Manifest>& manifests) {
  std::map<std::string, Ref<Kind>> kinds;
  for (const auto& kind : all_kinds()) kinds.emplace(kind.name, share(kind));
  for (const auto& manifest : manifests) {
    if (manifest.document["kind"] != definition_kind) continue;
    auto definition = manifest.document;
    Findings findings;
    conform(definition, *find_kind(definition_kind)->type, nullptr, findings);
    if (findings.errors.empty()) check_definition(definition, nullptr, findings);
    if (!findings.errors.empty()) continue;
    auto kind = share(kind_defined_by(definition));
    kinds.emplace(kind->name, kind);
  }
  for (const auto& job : built_in_job_kinds()) {
    kinds.emplace(job->resource.name, Ref<Kind>(job, &job->resource));
    for (const auto& read : job->reads) kinds.emplace(read.name, Ref<Kind>(job, &read));
  }
  return kinds;
}

Remark unknown_kind(const Manifest& manifest, const std::map<std::string, Ref<Kind>>& kinds,
                    Remark::Level level) {
  const auto& name = text_of(manifest.document["kind"]);
  if (name == "Configuration" || configuration_key(manifest.document))
    return manifest.remark({"", "it goes to --config, not to -f"});
  std::vector<std::string_view> names;
  names.reserve(kinds.size());
  for (const auto& entry : kinds) names.emplace_back(entry.first);
  if (const auto meant = likely_meant(name, names); !meant.empty())
    return manifest.remark({"kind", fmt::format("unknown kind; did you mean \"{}\"?", meant)});
  const bool is_built_in = !contains(group_of(text_of(member(manifest.document, "apiVersion"))), '.');
  return manifest.remark({"", fmt::format("oncue does not serve the kind \"{}\"; {}", name,
                                          is_built_in ? "leave it out, or give the Job or Pod that it makes"
                                                      : "give a valid CustomResourceDefinition of it too")},
                         level);
}

std::optional<Remark> resolve(Manifest& manifest, const std::map<std::string, Ref<Kind>>& kinds,
                              Remark::Level foreign) {
  const auto& name = text_of(manifest.document["kind"]);
  auto kind = value_of(kinds, qualified_kind(text_of(member(manifest.document, "apiVersion")), name));
  if (!kind) kind = value_of(kinds, name);
  if (!kind) return unknown_kind(manifest, kinds, foreign);
  const auto& version = member(manifest.document, "apiVersion");
  if (version != kind->api_version && !(kind->older && version == kind->older->api_version))
    return manifest.remark({"", "apiVersion must be " + kind->api_version});
  try {
    if (version != kind->api_version) manifest.document = converted(manifest.document, kind->api_version);
  } catch (const BadInput& error) {
    return manifest.remark({"", error.what()});
  }
  manifest.kind = kind;
  return std::nullopt;
}

bool is_bystander(const Json& document, const std::map<std::string, Ref<Kind>>& kinds) {
  const auto& name = text_of(document["kind"]);
  const auto& version = text_of(member(document, "apiVersion"));
  if (name == definition_kind) {
    const auto* own = find_kind(text_of(at_path(document, "spec.names.kind")));
    return own && at_path(document, "spec.group") == own->group;
  }
  if (qualified_kind(version, name) == secret_kind) return true;
  const auto group = group_of(version);
  if (version.empty() || group.ends_with(names::kueue_group) || kinds.contains(qualified_kind(version, name)) ||
      configuration_key(document))
    return false;
  // A job of an unknown kind, and a slip in the name of a known one, are left to be reported.
  const auto text = to_text(document);
  if (text.find(names::queue_label) != std::string::npos ||
      (contains(group, '.') && text.find("\"containers\"") != std::string::npos))
    return false;
  std::vector<std::string_view> of_group;
  for (const auto& [known, kind] : kinds) {
    if (kind->group == group) of_group.emplace_back(known);
  }
  return name != "Configuration" && name != "JobKind" && likely_meant(name, of_group).empty();
}

bool is_made_once(const Kind& kind) { return is_work(kind) || kind.name == Pod::kind; }

HttpRequest request_for(const Manifest& manifest) {
  auto key = key_in(manifest.document);
  if (key.namespace_.empty()) key.namespace_ = "default";
  const std::string query = "?fieldManager=oncue-files&fieldValidation=Strict&force=true";
  auto document = manifest.document;
  // The output of `kubectl get -o yaml` has these fields from another cluster, and they would conflict here.
  if (document["metadata"].is_object()) {
    for (const auto* name : {"uid", "resourceVersion", "managedFields"}) document["metadata"].erase(name);
  }
  if (key.name.empty() || is_made_once(*manifest.kind))
    return {"POST", path_of(*manifest.kind, {key.namespace_}) + query, to_text(document)};
  return {"PATCH", path_of(*manifest.kind, key) + query, to_text(document), "application/apply-patch+yaml"};
}

void check_answer(const Manifest& manifest, const HttpResponse& response, spdlog::logger& log) {
  for (const auto& warning : response.warnings) log.warn("{}", manifest.remark({"", warning}).text());
  if (response.code == 404 && !manifest.kind->type)
    stop_at_error(manifest.remark({"", "it needs its CustomResourceDefinition; give that too"}));
  if (response.code < 300 || (response.code == 409 && is_made_once(*manifest.kind))) return;
  const auto status = parse_json(response.body);
  const auto& causes = at_path(status, "details.causes");
  const auto line = manifest.remark({causes.empty() ? "" : text_of(member(causes[0], "field"))}).line;
  stop_at_error({.file = manifest.file, .line = line, .problem = {"", text_of(member(status, "message"))}});
}

}  // namespace

bool is_work(const Kind& kind) {
  const bool is_custom = kind.namespaced && (kind.types || !kind.type) && kind.name != "TrainingRuntime";
  return kind.name == Job::kind || kind.name == Workload::kind || is_custom;
}

bool has_pods(const Kind& kind) { return kind.name == Pod::kind || kind.group == "apps"; }

std::vector<Manifest> read_manifests(const std::vector<std::string>& paths) {
  return with_kinds(read_documents(paths, stop_at_error), stop_at_error, Remark::Level::Error);
}

std::vector<Manifest> read_what_bears_on_admission(const std::vector<std::string>& paths) {
  return with_kinds(without_bystanders(read_documents(paths, stop_at_error)), stop_at_error,
                    Remark::Level::Error);
}

std::vector<Manifest> without_bystanders(std::vector<Manifest> documents) {
  const auto kinds = kinds_for(documents);
  std::erase_if(documents, [&](const Manifest& each) { return is_bystander(each.document, kinds); });
  return documents;
}

std::vector<Manifest> with_kinds(std::vector<Manifest> documents, const Remarks& remarks,
                                 Remark::Level foreign) {
  const auto kinds = kinds_for(documents);
  std::vector<Manifest> manifests;
  for (auto& document : documents) {
    const auto remark = resolve(document, kinds, foreign);
    remark ? remarks(*remark) : manifests.push_back(std::move(document));
  }
  std::ranges::stable_sort(manifests, {}, [](const Manifest& each) {
    const auto& name = each.kind->name;
    return std::pair(name != Namespace::kind && name != definition_kind,
                     is_work(*each.kind) || has_pods(*each.kind));
  });
  return manifests;
}

void stage_manifests(const std::vector<Manifest>& manifests, Database& database,
                     const Environment& environment) {
  std::vector<HttpRequest> requests;
  std::ranges::transform(manifests, std::back_inserter(requests), request_for);
  const auto responses = stage_writes(requests, database, environment, random_seed());
  for (std::size_t index = 0; index < manifests.size(); ++index)
    check_answer(manifests[index], responses[index], *environment.log);
}

}  // namespace oncue
