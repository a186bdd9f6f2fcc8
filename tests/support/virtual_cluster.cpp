#include "tests/support/virtual_cluster.hpp"

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/paths.hpp"

namespace oncue::test {

VirtualCluster::VirtualCluster(std::string cluster_name, Environment around, std::uint64_t seed)
    : name(std::move(cluster_name)),
      environment(std::move(around)),
      server(start_api_server(environment, database, seed)),
      route(environment, *server) {
  for (const JobKinds kinds(environment.configuration); const auto* kind : kinds.watched()) {
    if (!find_kind(kind->name)) create(definition_for(*kind));
  }
}

void VirtualCluster::start_plane(const StoreHandle& store) {
  plane.emplace(environment, store ? store : StoreHandle(*server),
                AssignmentsLease{caller_of(*server), "default"}, settings);
}

const Kind& VirtualCluster::served(std::string_view kind) const {
  const auto* found = database->kind_named(kind);
  if (!found) throw std::runtime_error(fmt::format("{} does not serve the kind {}", name, kind));
  return *found;
}

Answer VirtualCluster::create(const Json& document) const {
  const auto given = key_in(document).namespace_;
  return client.call({"POST", path_of(served(text_of(document["kind"])), {given.empty() ? "default" : given}),
                      to_text(document)});
}

Answer VirtualCluster::patch(std::string_view kind, const std::string& object, const Json& patch,
                             const std::string& suffix) const {
  return client.call({"PATCH", path_of(served(kind), {"default", object}) + suffix, to_text(patch),
                      "application/merge-patch+json"});
}

Answer VirtualCluster::remove(std::string_view kind, const std::string& object,
                              const std::string& policy) const {
  return client.call({"DELETE", path_of(served(kind), {"default", object}) + "?propagationPolicy=" + policy});
}

Answer VirtualCluster::set_kubeconfig(const std::string& secret, const std::string& text) const {
  const Json document{{"apiVersion", "v1"},
                      {"kind", "Secret"},
                      {"metadata", {{"name", secret}}},
                      {"data", {{"kubeconfig", to_base64(text)}}}};
  return client.call(
      {"PATCH",
       path_of(served("Secret"), {environment.configuration.namespace_, secret}) + "?fieldManager=operator",
       to_text(document), "application/apply-patch+yaml"});
}

Ref<Stored> VirtualCluster::find(std::string_view kind, const std::string& object) const {
  const auto& row = served(kind);
  return database->find({row.name, {row.namespaced ? "default" : "", object}});
}

Json VirtualCluster::stored(std::string_view kind, const std::string& object) const {
  const auto found = find(kind, object);
  return found ? found->document() : Json();
}

std::string VirtualCluster::names(std::string_view kind) const {
  std::vector<std::string> found;
  for (const auto& [key, each] : database->table(served(kind).name)) found.push_back(key.name);
  return joined(found, " ");
}

std::string VirtualCluster::running() const {
  std::vector<std::string> found;
  for (const auto& job : all<Job>()) {
    if (!job->spec.suspend && !job->status.ending()) found.push_back(job->metadata.name);
  }
  return joined(found, " ");
}

std::vector<Ref<Workload>> VirtualCluster::workloads_of(std::string_view kind,
                                                        const std::string& object) const {
  auto workloads = all<Workload>();
  std::erase_if(workloads, [&](const Ref<Workload>& workload) {
    return std::ranges::none_of(workload->metadata.owner_references,
                                [&](const auto& owner) { return owner.kind == kind && owner.name == object; });
  });
  return workloads;
}

}  // namespace oncue::test
