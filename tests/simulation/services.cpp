#include "tests/simulation/services.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "testing/objects.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

constexpr auto services_name = "services";
constexpr auto clusters_path = "/apis/ray.io/v1/namespaces/default/rayclusters";

bool is_running(const Json& cluster) { return at_path(cluster, "spec.suspend") == false; }
const Json& workers_of(const Json& cluster) { return cluster.at("spec").at("workerGroupSpecs").at(0); }
Json cost_of_workers(const Json& cluster) {
  const auto& workers = workers_of(cluster);
  return {member(workers, "replicas"), at_path(workers, "template.spec.overhead")};
}

Json new_manifest(const std::string& name) {
  auto manifest = yaml(
      fmt::format("{{apiVersion: ray.io/v1, kind: RayCluster, metadata: {{name: {}, labels: {{{}: {}}}}}}}",
                  name, names::queue_label, services_name));
  manifest["spec"]["headGroupSpec"]["template"] = pod_template("{cpu: 1}");
  manifest["spec"]["workerGroupSpecs"].push_back(
      {{"groupName", "workers"}, {"replicas", 1}, {"template", pod_template("{cpu: 1}")}});
  return manifest;
}

/// A patch of the head's template.
Json without_optional_marks() {
  Json patch;
  patch["spec"]["headGroupSpec"]["template"]["metadata"] = {
      {"annotations", {{names::workload_annotation, nullptr}}},
      {"labels", {{names::local_queue_label, nullptr}, {names::cluster_queue_label, nullptr}}}};
  return patch;
}

}  // namespace

std::vector<Json> Services::objects(Dice& dice) {
  auto definition = document("CustomResourceDefinition", "rayclusters.ray.io", yaml(R"(
    spec: {group: ray.io, scope: Namespaced, names: {kind: RayCluster, plural: rayclusters},
           versions: [{name: v1, storage: true, subresources: {status: {}}}]})"));
  if (dice.chance(0.3)) {
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = yaml(R"(
      type: object
      properties:
        status: &open {type: object, x-kubernetes-preserve-unknown-fields: true}
        spec:
          type: object
          properties:
            suspend: {type: boolean}
            headGroupSpec: &group
              type: object
              properties:
                groupName: {type: string}
                replicas: {type: integer}
                template: {type: object, properties: {spec: *open}}
            workerGroupSpecs: {type: array, items: *group})");
  }
  auto queue = cpu_queue(6);
  queue["spec"]["resourceGroups"][0]["flavors"][0]["name"] = services_name;
  return {definition, document("ResourceFlavor", services_name, yaml("spec: {nodeLabels: {pool: services}}")),
          document("ClusterQueue", services_name, queue),
          document("LocalQueue", services_name, leading_to(services_name))};
}

std::string Services::act(const Client& client, Dice& dice) {
  const auto name = fmt::format("service{}", dice.below(2));
  auto& service = services_[name];
  if (service.manifest.is_null()) {
    service.manifest = new_manifest(name);
    if (dice.chance(0.5)) service.manifest["spec"]["suspend"] = true;
    client.call({"POST", clusters_path, to_text(service.manifest)});
    return "user: creates " + name;
  }
  if (dice.chance(0.15)) {
    client.call({"PATCH", fmt::format("{}/{}?fieldManager={}", clusters_path, name, names::field_manager),
                 to_text(without_optional_marks()), "application/merge-patch+json"});
    return "user: leaves " + name + " as Kueue does with its feature gates off";
  }
  auto& workers = service.manifest["spec"]["workerGroupSpecs"][0];
  switch (dice.below(8)) {
    case 0: workers["replicas"] = 1 + dice.below(3); break;
    case 1: workers["template"]["spec"]["overhead"]["cpu"] = std::to_string(dice.below(2)); break;
    case 2: workers["template"]["spec"]["containers"][0]["image"] = fmt::format("ray:{}", dice.below(9)); break;
    default: applied_again_ += is_running(service.stored) ? 1 : 0;
  }
  client.call({"PATCH", fmt::format("{}/{}?fieldManager=kubectl-client-side-apply", clusters_path, name),
               to_text(service.manifest), "application/merge-patch+json"});
  return "user: applies " + to_text(service.manifest);
}

bool Services::check(const Revision& revision) {
  const auto& metadata = revision.after->metadata();
  if (const auto workload = Change{revision.after->object}.as<Workload>()) {
    if (workload->spec.queue_name != services_name) return false;
    services_.at(metadata.controller()->name).workload = revision.deleted ? nullptr : workload;
    return true;
  }
  if (revision.after->kind->name != "RayCluster") return metadata.name == services_name;
  auto& service = services_.at(metadata.name);
  const auto before = std::exchange(service.stored, revision.after->document());
  const auto& workload = service.workload;
  const bool admitted = workload && workload->status.admitted();
  if (!is_running(before) && is_running(service.stored)) service.resized = false;
  if (is_running(before) && cost_of_workers(before) != cost_of_workers(service.stored)) service.resized = true;
  require(admitted || !is_running(service.stored), metadata, "it runs unadmitted");
  if (is_running(before) && !is_running(service.stored))
    require(service.resized || (admitted && workload->status.evicted()), metadata,
            "it was stopped for nothing");
  return true;
}

void Services::check_at_rest() const {
  for (const auto& [name, service] : services_) {
    const Metadata metadata{.name = name};
    require(service.workload && service.workload->status.admitted() == is_running(service.stored), metadata,
            "it disagrees with its Workload");
    const auto& workers = workers_of(service.stored);
    const auto& recorded = service.workload->spec.pod_sets.at(1);
    const auto& overhead = at_path(workers, "template.spec.overhead.cpu");
    require(member(workers, "replicas") == recorded.count &&
                value_of(recorded.template_.spec.overhead, "cpu").text() ==
                    (overhead.is_null() ? "0" : text_of(overhead)),
            metadata, "its Workload missed an edit");
    require(at_path(workers, "template.spec.containers").at(0).at("image") ==
                recorded.template_.spec.containers.at(0).image,
            metadata, "its Workload has another image, so Kueue would stop it");
    require(at_path(workers, "template.spec.nodeSelector").is_null() != is_running(service.stored), metadata,
            "its template was not mended, or not restored");
  }
}

}  // namespace oncue::test
