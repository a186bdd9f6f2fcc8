#include <utility>

#include "core/job_kinds/pod_set_sites.hpp"

namespace oncue {
namespace {

/// The same manager as Kueue uses, so that oncue and Kueue can each take over the other's patches.
constexpr auto patch_manager = "kueue.x-k8s.io/manager";
constexpr auto node = "node";

auto find_by(auto& list, const char* key, const Json& item) {
  return std::find_if(list.begin(), list.end(),
                      [&](const Json& each) { return member(each, key) == member(item, key); });
}

/// A strategic merge of a list, with Kubernetes' order: an item that the patch adds precedes those that only
/// `list` has.
void merge_list(Json& list, const Json& patch, const char* key) {
  const auto stored = std::exchange(list, Json::array());
  auto next = stored.begin();
  const auto keep_until = [&](const auto& end) {
    for (; next != stored.end() && next < end; ++next) {
      if (find_by(patch, key, *next) == patch.end()) list.push_back(*next);
    }
  };
  for (const auto& item : patch) {
    const auto own = find_by(stored, key, item);
    if (own != stored.end()) keep_until(own);
    list.push_back(own == stored.end() ? Json::object() : *own);
    list.back().merge_patch(item);
  }
  keep_until(stored.end());
}

void patch_containers(Json& containers, const Json& patches) {
  for (const auto& patch : patches) {
    const auto container = find_by(containers, "name", patch);
    if (container == containers.end()) continue;
    for (const auto& [list, key] : {std::pair{"env", "name"}, {"volumeMounts", "mountPath"}}) {
      if (patch.contains(list)) merge_list((*container)[list], patch[list], key);
    }
    if (patch.contains("securityContext"))
      (*container)["securityContext"].merge_patch(patch["securityContext"]);
  }
}

/// Applies only the fields that matter to admission, and those of the containers, which Kueue compares with the
/// Workload. A runtime patch cannot change a container's resources.
void apply_patch(Json& job, const Json& patch) {
  const auto& given = at_path(patch, "template.spec.template");
  auto& pods = job["template"]["spec"]["template"];
  if (given.contains("metadata")) pods["metadata"].merge_patch(given["metadata"]);
  for (const auto* field : {"nodeSelector", "affinity", "tolerations", "schedulingGates"}) {
    if (const auto& value = member(member(given, "spec"), field); !value.is_null())
      pods["spec"][field].merge_patch(value);
  }
  for (const auto* list : {"containers", "initContainers"}) {
    if (member(pods, "spec").contains(list))
      patch_containers(pods["spec"][list], member(member(given, "spec"), list));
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

const std::string& step_of(const Json& job) {
  return text_of(
      member(at_path(job, "template.metadata.labels"), "trainer.kubeflow.org/trainjob-ancestor-step"));
}

void set_variables(Json& container, const Json& variables) {
  for (const auto& variable : variables) {
    auto& env = container["env"];
    const auto own = find_by(env, "name", variable);
    (own == env.end() ? env.emplace_back() : *own) = variable;
  }
}

void set_program(Json& container, const Json& trainer) {
  for (const auto* field : {"image", "command", "args"}) {
    if (trainer.contains(field)) container[field] = trainer[field];
  }
}

void apply_initializer(Json& job, const Json& initializers) {
  for (const std::string part : {"dataset", "model"}) {
    const auto& given = member(initializers, part);
    if (given.is_null() || step_of(job) != part + "-initializer") continue;
    for (auto& container : job["template"]["spec"]["template"]["spec"]["containers"]) {
      if (member(container, "name") != step_of(job)) continue;
      if (given.contains("storageUri"))
        set_variables(container, Json::array({{{"name", "STORAGE_URI"}, {"value", given["storageUri"]}}}));
      set_variables(container, member(given, "env"));
      if (given.contains("secretRef")) container["envFrom"].push_back(Json{{"secretRef", given["secretRef"]}});
    }
  }
}

void apply_trainer(Json& job, const Json& trainer, const Json& policy, Reading reading) {
  const auto step = step_of(job);
  const bool trains = step == "trainer";
  const bool launcher_works = at_path(policy, "mpi.runLauncherAsNode") == true;
  const auto& nodes = member(trainer, "numNodes");
  auto& spec = job["template"]["spec"];
  // Trainer runs one Pod where the runtime asks for none.
  auto count =
      std::max(trains && !policy.is_null() ? policy.value("numNodes", 1) : spec.value("parallelism", 1), 1);
  if (policy.contains("mpi") ? job["name"] == node : trains) {
    if (nodes.is_number()) count = launcher_works ? std::max(nodes.get<int>() - 1, 1) : nodes.get<int>();
  }
  spec["parallelism"] = spec["completions"] = count;
  if (trains || step == "dataset-initializer" || step == "model-initializer" || !job.contains("replicas"))
    job["replicas"] = 1;
  for (auto& container : spec["template"]["spec"]["containers"]) {
    if (member(container, "name") != node) continue;
    if (trains) set_program(container, trainer);
    if (!trains && !(launcher_works && job["name"] == node)) continue;
    set_variables(container, member(trainer, "env"));
    const auto& resources = member(trainer, "resourcesPerNode");
    if (resources.empty()) continue;
    if (reading == Reading::Kueue) container["resources"] = Json::object();
    apply_resources(container["resources"], resources, policy.is_null());
  }
}

}  // namespace

Subject runtime_of(const Json& train_job) {
  const auto& reference = at_path(train_job, "spec.runtimeRef");
  const auto& name = text_of(member(reference, "name"));
  if (member(reference, "kind") != "TrainingRuntime") return {"ClusterTrainingRuntime", {.name = name}};
  return {"TrainingRuntime", {text_of(at_path(train_job, "metadata.namespace")), name}};
}

Json replicated_jobs(const Json& train_job, const Json& runtime, Reading reading) {
  auto jobs = at_path(runtime, "spec.template.spec.replicatedJobs");
  for (auto& job : jobs) {
    for (const auto& entry : at_path(train_job, "spec.runtimePatches")) {
      for (const auto& patch : at_path(entry, "trainingRuntimeSpec.template.spec.replicatedJobs")) {
        if (member(patch, "name") == member(job, "name")) apply_patch(job, patch);
      }
    }
    apply_initializer(job, at_path(train_job, "spec.initializer"));
    apply_trainer(job, at_path(train_job, "spec.trainer"), at_path(runtime, "spec.mlPolicy"), reading);
  }
  return jobs;
}

void remove_own_patches(Json& train_job) {
  auto& spec = train_job["spec"];
  auto others = Json::array();
  for (const auto& entry : member(spec, "runtimePatches")) {
    if (member(entry, "manager") != patch_manager) others.push_back(entry);
  }
  spec["runtimePatches"] = std::move(others);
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
