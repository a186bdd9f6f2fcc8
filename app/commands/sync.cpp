#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/io/manifests.hpp"
#include "app/io/output.hpp"
#include "core/common/lookup.hpp"
#include "core/flavors/sync_plan.hpp"
#include "core/model/names.hpp"
#include "core/quota/catalog.hpp"
#include "core/schema/codec.hpp"
#include "core/validation/admission.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {
namespace {

struct SyncOptions {
  ClusterOptions cluster;
  std::vector<std::string> files;
  std::string output;
};

constexpr auto last_applied_annotation = "kubectl.kubernetes.io/last-applied-configuration";

/// The object as it would be after `kubectl apply`. It keeps the existing object's UID, and so still owns what
/// that owns.
Object as_applied(Manifest manifest, const SyncInputs& inputs, std::vector<std::string>& warnings) {
  const auto& kind = *manifest.kind;
  const auto name = text_of(at_path(manifest.document, "metadata.name"));
  if ((kind.name != KaiwoQueueConfig::kind && kind.name != KaiwoConfig::kind) || name != declaration_name) {
    throw BadInput(
        fmt::format(R"({}: {} "{}" declares nothing; give a KaiwoQueueConfig or a KaiwoConfig named "{}")",
                    manifest.file, kind.name, name, declaration_name));
  }
  manifest.document["metadata"]["uid"] = inputs.declaration() ? inputs.declaration()->metadata.uid : "new";
  // kubectl keeps an annotation that it did not apply itself.
  const auto live = inputs.declaration() ? inputs.declaration()->metadata.annotations : Labels{};
  if (live.contains(names::replacement_annotation) &&
      value_of(live, last_applied_annotation).find(names::replacement_annotation) == std::string::npos) {
    manifest.document["metadata"]["annotations"].emplace(names::replacement_annotation,
                                                         live.at(names::replacement_annotation));
  }
  const Configuration defaults;
  Findings findings;
  const auto object = admit_document(kind, manifest.document, nullptr, {defaults}, findings);
  findings.refuse_unknown_fields();
  if (!findings.errors.empty()) stop_at_error(manifest.remark(findings.errors.front()));
  warnings.insert(warnings.end(), findings.warnings.begin(), findings.warnings.end());
  return *object;
}

/// The Workloads that hold quota in the flavor `subject` or, if that is a Topology, in a flavor that uses it.
std::vector<std::string> workloads_on(const Subject& subject, const SyncInputs& inputs,
                                      const Objects<Workload>& workloads) {
  const auto is_hit = [&](const std::string& name) {
    const auto flavor = value_of(inputs.flavors, Key{.name = name});
    return subject.key.name == (subject.kind == Topology::kind && flavor ? flavor->spec.topology_name : name);
  };
  std::vector<std::string> found;
  for (const auto& [key, workload] : workloads) {
    const auto& status = workload->status;
    if (status.reserved() && !status.finished() &&
        std::ranges::any_of(flavor_names(*status.admission), is_hit)) {
      found.push_back(key.text());
    }
  }
  return found;
}

std::vector<std::string> steps_in_words(const SyncPlan& plan, const SyncInputs& inputs,
                                        const Objects<Workload>& workloads) {
  const bool drain =
      value_of(inputs.declaration()->metadata.annotations, names::replacement_annotation) == names::drain_hold;
  std::set<Subject> replaced;
  std::vector<std::string> lines;
  for (const auto& step : plan.steps) {
    const auto subject = step.subject();
    if (step.replaces_because.empty()) {
      lines.push_back(
          fmt::format("{}{}", step.text(), step.awaits.empty() ? "" : ", after waiting for " + step.awaits));
      continue;
    }
    if (replaced.insert(subject).second) {
      lines.push_back(
          fmt::format("REPLACE {} {}, because {}", subject.kind, subject.key.text(), step.replaces_because));
      for (const auto& name : workloads_on(subject, inputs, workloads)) {
        lines.push_back(fmt::format("  {} Workload {}", drain ? "evicts" : "waits for", name));
      }
    }
    lines.push_back(fmt::format("  {}", step.text()));
  }
  return lines;
}

/// Prints what the flavor syncer would do if the files were applied, and changes nothing. Returns 1 if the
/// declaration could not be brought about. Throws BadInput.
int show_sync_plan(const SyncOptions& options) {
  const auto manifests = read_manifests(options.files);
  ApiClient client(find_cluster(options.cluster.kubeconfig, options.cluster.context), {});
  SyncInputs inputs;
  Objects<Workload> workloads;
  auto kinds = SyncInputs::kinds();
  kinds.push_back(Workload::kind);
  for (const auto kind : kinds) {
    for (const auto& item : list_all(client, path_of(*find_kind(kind), {}))) {
      if (const Change change{decode(kind, item)}; !change.apply_to(workloads)) inputs.observe(change);
    }
  }
  std::vector<std::string> warnings;
  for (const auto& manifest : manifests) inputs.observe({as_applied(manifest, inputs, warnings)});
  if (!inputs.declaration() && inputs.discovery().dynamically_update_default_cluster_queue) {
    inputs.observe({share(KaiwoQueueConfig{{.name = declaration_name, .uid = "new"}})});
  }
  if (!inputs.declaration())
    throw BadInput("neither the files nor the cluster have a KaiwoQueueConfig, and discovery is off");

  const auto plan = plan_sync(inputs);
  const auto steps = steps_in_words(plan, inputs, workloads);
  warnings.insert(warnings.end(), plan.warnings.begin(), plan.warnings.end());
  std::vector<std::string> errors;
  errors.reserve(plan.obstacles.size());
  for (const auto& obstacle : plan.obstacles) errors.push_back(obstacle.message);
  if (options.output == "json") {
    print_json({{"steps", steps}, {"warnings", warnings}, {"errors", errors}});
  } else {
    for (const auto& step : steps) fmt::print("{}\n", printable(step));
    for (const auto& warning : warnings) fmt::print("warning: {}\n", printable(warning));
    for (const auto& error : errors) fmt::print("error: {}\n", printable(error));
    if (steps.empty() && errors.empty()) fmt::print("Nothing to do: all is as declared.\n");
  }
  return plan.obstacles.empty() ? 0 : 1;
}

}  // namespace

void add_sync_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "sync", "Show what the flavor syncer would do with a declaration",
                  "oncue sync --dry-run -f config/topology/declaration.yaml", show_sync_plan);
  command.add_flag("--dry-run")
      ->description("Change nothing. To carry the plan out, apply the file with kubectl")
      ->required();
  command.add_option("-f,--filename", options.files, "A KaiwoQueueConfig or a KaiwoConfig; may be repeated")
      ->required()
      ->type_name("FILE");
  add_cluster_options(command, options.cluster);
  add_output(command, options.output);
}

}  // namespace oncue
