#include "core/job_kinds/pod_set_sites.hpp"

namespace oncue {
namespace {

/// The same manager as Kueue uses, so that oncue and Kueue can each take over the other's patches.
constexpr auto patch_manager = "kueue.x-k8s.io/manager";
constexpr auto node = "node";

/// Applies only the fields that matter to admission. A runtime patch cannot change a container's resources.
void apply_patch(Json& job, const Json& patch) {
  const auto& given = at_path(patch, "template.spec.template");
  auto& pods = job["template"]["spec"]["template"];
  if (given.contains("metadata")) pods["metadata"].merge_patch(given["metadata"]);
  for (const auto* field : {"nodeSelector", "affinity", "tolerations", "schedulingGates"}) {
    if (const auto& value = member(member(given, "spec"), field); !value.is_null())
      pods["spec"][field].merge_patch(value);
  }
}

std::optional<Quantity> asked_for(const Json& resources, const std::string& name) {
  const auto& request = member(member(resources, "requests"), name);
  const auto& value = request.is_null() ? member(member(resources, "limits"), name) : request;
  return Quantity::parse(value.is_string() ? text_of(value) : to_text(value));
}

/// Trainer 2.2 replaces the runtime's resources with the job's. Trainer 2.3 merges them by name, or ignores the
/// job's if the runtime has no `mlPolicy`. The installed version is unknown, so charge the larger result for
/// each resource.
void apply_resources(Json& resources, const Json& given, bool may_be_ignored) {
  const auto own = resources;
  for (const auto* side : {"requests", "limits"}) {
    for (const auto& entry : member(given, side).items()) {
      const auto& name = entry.key();
      if (may_be_ignored && asked_for(own, name) > asked_for(given, name)) continue;
      for (const auto* part : {"requests", "limits"}) {
        if (const auto& amount = member(member(given, part), name); !amount.is_null()) {
          resources[part][name] = amount;
        } else if (resources.contains(part)) {
          resources[part].erase(name);
        }
      }
    }
  }
}

void apply_trainer(Json& job, const Json& trainer, const Json& policy) {
  const auto step =
      text_of(member(at_path(job, "template.metadata.labels"), "trainer.kubeflow.org/trainjob-ancestor-step"));
  const bool trains = step == "trainer";
  const bool launcher_works = at_path(policy, "mpi.runLauncherAsNode") == true;
  const auto& nodes = member(trainer, "numNodes");
  auto& spec = job["template"]["spec"];
  auto count = trains && !policy.is_null() ? policy.value("numNodes", 1) : spec.value("parallelism", 1);
  if (policy.contains("mpi") ? job["name"] == node : trains) {
    if (nodes.is_number()) count = launcher_works ? std::max(nodes.get<int>() - 1, 1) : nodes.get<int>();
  }
  spec["parallelism"] = spec["completions"] = count;
  if (trains || step == "dataset-initializer" || step == "model-initializer" || !job.contains("replicas"))
    job["replicas"] = 1;
  for (auto& container : spec["template"]["spec"]["containers"]) {
    if (member(container, "name") != node) continue;
    if (trains && trainer.contains("image")) container["image"] = trainer["image"];
    if ((trains || (launcher_works && job["name"] == node)) && !member(trainer, "resourcesPerNode").empty())
      apply_resources(container["resources"], trainer["resourcesPerNode"], policy.is_null());
  }
}

}  // namespace

Subject runtime_of(const Json& train_job) {
  const auto& reference = at_path(train_job, "spec.runtimeRef");
  const auto& name = text_of(member(reference, "name"));
  if (member(reference, "kind") != "TrainingRuntime") return {"ClusterTrainingRuntime", {.name = name}};
  return {"TrainingRuntime", {text_of(at_path(train_job, "metadata.namespace")), name}};
}

Json replicated_jobs(const Json& train_job, const Json& runtime) {
  auto jobs = at_path(runtime, "spec.template.spec.replicatedJobs");
  for (auto& job : jobs) {
    for (const auto& entry : at_path(train_job, "spec.runtimePatches")) {
      for (const auto& patch : at_path(entry, "trainingRuntimeSpec.template.spec.replicatedJobs")) {
        if (member(patch, "name") == member(job, "name")) apply_patch(job, patch);
      }
    }
    apply_trainer(job, at_path(train_job, "spec.trainer"), at_path(runtime, "spec.mlPolicy"));
  }
  return jobs;
}

Json& own_patches(Json& train_job) {
  auto& entries = train_job["spec"]["runtimePatches"];
  const auto is_own = [](const Json& entry) { return member(entry, "manager") == patch_manager; };
  if (std::none_of(entries.begin(), entries.end(), is_own)) entries.push_back({{"manager", patch_manager}});
  auto& spec =
      (*std::find_if(entries.begin(), entries.end(), is_own))["trainingRuntimeSpec"]["template"]["spec"];
  if (spec.is_null()) spec = Json::object();
  return spec;
}

}  // namespace oncue
