#include "app/io/manifest_view.hpp"

#include "actors/simulation/simulator.hpp"
#include "app/io/manifests.hpp"
#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/supposed_jobs.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/paths.hpp"
#include "core/validation/admission.hpp"

namespace oncue {
namespace {

void complete(ClusterView& view, const std::vector<Manifest>& manifests) {
  for (const auto& [key, object] : Objects<AdmissionCheck>(view.catalog.checks)) {
    auto check = *object;
    set_condition(check.status.conditions, names::active, {true, "Simulated"}, {}, 0);
    view.observe({share(std::move(check))});
  }
  std::set<std::string> named;
  for (const auto& manifest : manifests) named.insert(key_in(manifest.document).namespace_);
  for (const auto& [subject, object] : view.surroundings) {
    named.insert(subject.key.namespace_);
    const auto declaration = Change{object}.as<KaiwoQueueConfig>();
    for (const auto& queue : declaration ? declaration->spec.cluster_queues : std::vector<DeclaredQueue>{})
      named.insert(queue.namespaces.begin(), queue.namespaces.end());
  }
  for (const auto& name : named) {
    if (!name.empty() && !view.catalog.namespaces.contains({.name = name}))
      view.observe({share(Namespace{{.name = name, .labels = {{names::namespace_name_label, name}}}})});
  }
}

}  // namespace

std::optional<Object> admit_manifest(Manifest manifest, const ClusterView& view,
                                     const std::string& default_namespace, Time now, const Remarks& remarks) {
  const auto& kind = *manifest.kind;
  auto& metadata = manifest.document["metadata"];
  if (!metadata.is_object()) metadata = Json::object();
  if (metadata.contains("generateName")) metadata.emplace("name", text_of(metadata["generateName"]) + "new");
  kind.namespaced ? (void)metadata.emplace("namespace", default_namespace) : (void)metadata.erase("namespace");
  const auto key = key_in(manifest.document);
  metadata.erase("resourceVersion");
  metadata.emplace("uid", short_digest(kind.name + key.text()) + short_digest(key.text()) + "-new");
  if (member(metadata, "creationTimestamp").is_null()) metadata["creationTimestamp"] = format_time(now);
  const auto home = value_of(view.catalog.namespaces, Key{.name = key.namespace_});
  const JobKinds job_kinds(view.configuration);
  const ValidationContext surroundings{
      view.configuration,
      home ? home->metadata.labels : Labels{{names::namespace_name_label, key.namespace_}},
      view.catalog.local_queues.contains({key.namespace_, "default"}),
      &job_kinds,
      false,
      Apply::None,
      now,
      [&](const Subject& subject) {
        const auto* object = lookup(view.surroundings, subject);
        return object ? std::optional(*object) : std::nullopt;
      },
      [&](std::string_view wanted) { return objects_of_kind(view.surroundings, wanted); }};
  Findings findings;
  auto object = admit_document(kind.type ? kind : without_schema(kind), manifest.document, nullptr,
                               surroundings, findings);
  findings.refuse_unknown_fields();
  for (const auto& error : findings.errors) remarks(manifest.remark(error));
  for (const auto& warning : findings.warnings) remarks(manifest.remark({"", warning}, Remark::Level::Warning));
  return findings.errors.empty() ? std::move(object) : std::nullopt;
}

std::vector<Key> suppose(const std::vector<Manifest>& manifests, const std::string& default_namespace,
                         ClusterView& view, Time now,
                         const std::function<void(std::size_t, const Remark&)>& remarks) {
  std::vector<Key> keys;
  for (std::size_t index = 0; index < manifests.size(); ++index) {
    view.checkpoint();
    const auto& manifest = manifests[index];
    const auto object = admit_manifest(manifest, view, default_namespace, now,
                                       [&](const Remark& remark) { remarks(index, remark); });
    if (!object) continue;
    const bool is_queued_by_pods =
        has_pods(*manifest.kind) && is_queued(metadata_of(*object), view.configuration);
    if (!is_work(*manifest.kind) && !is_queued_by_pods) {
      view.observe({*object});
      continue;
    }
    try {
      const auto workload = Change{*object}.as<Workload>();
      keys.push_back(workload ? add_workload(*workload, view) : add_job(*object, view));
    } catch (const BadInput& error) {
      remarks(index, {.problem = {"", error.what()}});
    }
  }
  return keys;
}

ManifestView view_of(const std::vector<Manifest>& manifests, const Configuration& configuration, Time now,
                     const Remarks& remarks, const Remarks& unqueued) {
  ManifestView result{{configuration}};
  auto& view = result.view;
  const auto admit = [&](const Manifest& manifest) {
    auto object = admit_manifest(manifest, view, "default", now, remarks);
    if (!object) return object;
    const auto* earlier = std::exchange(result.origins[subject_of(*object)], &manifest);
    if (earlier && at_path(manifest.document, "metadata.name").is_string()) {
      const auto first = earlier->remark({});
      remarks(manifest.remark(
          {"", fmt::format("it is also at {}:{}; remove or rename one", first.file, first.line)},
          Remark::Level::Warning));
    }
    return object;
  };
  // These are validated against the queues.
  const auto comes_later = [](const Manifest& each) {
    return is_work(*each.kind) || each.kind->name == Budget::kind;
  };
  for (const auto& manifest : manifests) {
    if (const auto object = comes_later(manifest) ? std::nullopt : admit(manifest)) view.observe({*object});
  }
  complete(view, manifests);
  view = with_declarations(std::move(view));
  for (const auto& manifest : manifests) {
    const auto object = comes_later(manifest) ? admit(manifest) : std::nullopt;
    if (object && contains(std::array{Workload::kind, Budget::kind}, kind_of(*object))) {
      view.observe({*object});
    } else if (object) {
      try {
        result.origins[{Workload::kind, add_job(*object, view)}] = &manifest;
      } catch (const BadInput& error) {
        auto remark = manifest.remark({"", error.what()});
        remark.object.clear();
        unqueued(remark);
      }
    }
  }
  return result;
}

}  // namespace oncue
