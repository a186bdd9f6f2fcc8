#include "app/manifests.hpp"

#include <algorithm>
#include <array>
#include <future>

#include "actors/api_server/route.hpp"
#include "actors/https/files.hpp"
#include "app/output.hpp"
#include "core/model/digest.hpp"
#include "core/model/job.hpp"
#include "core/model/lookup.hpp"
#include "core/model/workload.hpp"
#include "core/schema/admission.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/job_kinds/job_kinds.hpp"
#include "core/schema/versions.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_at(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (contains(std::array{".yaml", ".yml", ".json"}, entry.path().extension().string()))
      files.push_back(entry.path());
  }
  if (files.empty()) throw BadInput(path.string() + ": the folder has no .yaml, .yml or .json file");
  std::ranges::sort(files);
  return files;
}

void add_objects(const std::string& file, const Json& document, std::vector<Manifest>& manifests) {
  const auto& name = text_of(member(document, "kind"));
  if (name.ends_with("List") && document.contains("items")) {
    for (const auto& item : document["items"]) add_objects(file, item, manifests);
    return;
  }
  if (name.empty()) throw BadInput("a document has no kind; each must be a Kubernetes object");
  if (name == "Configuration") throw BadInput("a Configuration goes to --config, not to -f");
  manifests.push_back({file, nullptr, document});
}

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
    if (!findings.errors.empty())
      throw BadInput(
          fmt::format("{}: {}: {}", manifest.file, findings.errors[0].field, findings.errors[0].message));
    auto kind = share(kind_defined_by(definition));
    kinds.emplace(kind->name, kind);
  }
  for (const auto& job : built_in_job_kinds())
    kinds.emplace(job->resource.name, Ref<Kind>(job, &job->resource));
  return kinds;
}

void resolve(Manifest& manifest, const std::map<std::string, Ref<Kind>>& kinds) try {
  auto& [file, kind, document] = manifest;
  const auto name = text_of(document["kind"]);
  kind = value_of(kinds, name);
  if (!kind)
    throw BadInput(
        fmt::format("oncue does not serve the kind \"{}\"; give its CustomResourceDefinition too", name));
  const auto& version = member(document, "apiVersion");
  if (version != kind->api_version && !(kind->older && version == kind->older->api_version)) {
    throw BadInput(fmt::format("{} \"{}\": apiVersion must be {}", name,
                               text_of(at_path(document, "metadata.name")), kind->api_version));
  }
  document = converted(std::move(document), kind->api_version);
} catch (const BadInput& error) {
  throw BadInput(fmt::format("{}: {}", manifest.file, error.what()));
}

bool is_made_once(const Kind& kind) { return is_work(kind) || kind.name == Pod::kind; }

HttpRequest request_for(const Manifest& manifest) {
  auto key = key_in(manifest.document);
  if (key.namespace_.empty()) key.namespace_ = "default";
  const std::string query = "?fieldManager=oncue-files&fieldValidation=Strict&force=true";
  auto document = manifest.document;
  // What `kubectl get -o yaml` prints belongs to another store.
  if (document["metadata"].is_object()) {
    for (const auto* name : {"uid", "resourceVersion", "managedFields"}) document["metadata"].erase(name);
  }
  if (key.name.empty() || is_made_once(*manifest.kind))
    return {"POST", path_of(*manifest.kind, {key.namespace_}) + query, to_text(document)};
  return {"PATCH", path_of(*manifest.kind, key) + query, to_text(document), "application/apply-patch+yaml"};
}

}  // namespace

bool is_work(const Kind& kind) {
  const bool is_custom = kind.namespaced && (kind.types || !kind.type) && kind.name != "TrainingRuntime";
  return kind.name == Job::kind || kind.name == Workload::kind || is_custom;
}

Object admit_manifest(Manifest manifest, const ClusterView& view, const std::string& default_namespace,
                      Time now) {
  auto& [file, kind, document] = manifest;
  auto& metadata = document["metadata"];
  if (!metadata.is_object())
    throw BadInput(fmt::format("{}: a {} has no metadata; give it a name", file, kind->name));
  if (metadata.contains("generateName")) metadata.emplace("name", text_of(metadata["generateName"]) + "new");
  kind->namespaced ? (void)metadata.emplace("namespace", default_namespace) : (void)metadata.erase("namespace");
  const auto key = key_in(document);
  metadata.erase("resourceVersion");
  metadata.emplace("uid", short_digest(kind->name + key.text()) + short_digest(key.text()) + "-new");
  if (member(metadata, "creationTimestamp").is_null()) metadata["creationTimestamp"] = format_time(now);
  const auto home = value_of(view.catalog.namespaces, Key{.name = key.namespace_});
  const JobKinds job_kinds(view.configuration);
  const Surroundings surroundings{
      view.configuration, home ? home->metadata.labels : Labels{{names::namespace_name_label, key.namespace_}},
      view.catalog.local_queues.contains({key.namespace_, "default"}), &job_kinds};
  Findings findings;
  const auto object =
      admit_document(kind->type ? *kind : without_schema(*kind), document, nullptr, surroundings, findings);
  for (const auto& path : findings.unknown_fields) findings.refuse(path, "unknown field; check its spelling");
  const auto place = fmt::format("{}: {} \"{}\"", file, kind->name, key.name);
  if (!findings.errors.empty())
    throw BadInput(
        fmt::format("{}: {}: {}", place, findings.errors.front().field, findings.errors.front().message));
  for (const auto& warning : findings.warnings) warn(fmt::format("{}: {}", place, warning));
  return *object;
}

std::vector<Manifest> read_manifests(const std::vector<std::string>& paths) {
  std::vector<Manifest> manifests;
  for (const auto& path : paths) {
    for (const auto& file : files_at(path)) {
      const auto text = read_file(file == "-" ? "/dev/stdin" : file);
      try {
        for (const auto& document : parse_yaml(text)) add_objects(file, document, manifests);
      } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", file.string(), error.what()));
      }
    }
  }
  const auto kinds = kinds_for(manifests);
  for (auto& manifest : manifests) resolve(manifest, kinds);
  std::ranges::stable_sort(manifests, {}, [](const Manifest& each) {
    const auto& name = each.kind->name;
    return std::pair(name != Namespace::kind && name != definition_kind,
                     is_work(*each.kind) || name == Pod::kind || each.kind->group == "apps");
  });
  return manifests;
}

void apply_manifests(const std::vector<Manifest>& manifests, const ApiServerHandle& server,
                     spdlog::logger& log) {
  std::vector<std::future<HttpResponse>> answers;
  const auto check = [&](std::size_t index) {
    const auto& manifest = manifests[index];
    const auto response = answers[index].get();
    for (const auto& warning : response.warnings) {
      log.warn("{}: {} \"{}\": {}", manifest.file, manifest.kind->name,
               text_of(at_path(manifest.document, "metadata.name")), warning);
    }
    if (response.code == 404 && !manifest.kind->type)
      throw BadInput(fmt::format("{}: {} needs its CustomResourceDefinition; give that too", manifest.file,
                                 manifest.kind->name));
    if (response.code < 300 || (response.code == 409 && is_made_once(*manifest.kind))) return;
    throw BadInput(fmt::format("{}: {}", manifest.file, text_of(member(parse_json(response.body), "message"))));
  };
  // All are sent before any answer is awaited, so that they share commits.
  for (const auto& manifest : manifests) {
    const auto answer = std::make_shared<std::promise<HttpResponse>>();
    answers.push_back(answer->get_future());
    caller_of(server)(request_for(manifest),
                      [answer](HttpResponse response) { answer->set_value(std::move(response)); });
  }
  for (std::size_t index = 0; index < manifests.size(); ++index) check(index);
}

}  // namespace oncue
