#include "tests/support/kinds_test.hpp"

#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/yaml.hpp"
#include "core/validation/configuration_file.hpp"
#include "net/files.hpp"

namespace oncue::test {

Configuration with_all_kinds(const std::string& more) {
  return parse_configuration(to_text(merged(yaml(read_file(SOURCE_FOLDER "/config/all-kinds.yaml")), more)))
      .configuration;
}

void KindsTest::start_kinds(const std::string& more) {
  environment.configuration = with_all_kinds(more);
  start_plane();
  for (const JobKinds kinds(environment.configuration); const auto* kind : kinds.watched()) {
    if (!find_kind(kind->name)) must(submit(definition_for(*kind)));
  }
  submit_all(example("queue"));
}

std::vector<Json> KindsTest::example(const std::string& name) {
  return parse_yaml(read_file(SOURCE_FOLDER "/config/examples/" + name + ".yaml"));
}

std::string KindsTest::path_for(const Json& document, bool named) const {
  return path_of(*database->kind_named(text_of(document["kind"])),
                 {"default", named ? key_in(document).name : ""});
}

Answer KindsTest::submit(const Json& document) {
  return done(client->call({"POST", path_for(document, false), to_text(document)}));
}

void KindsTest::submit_all(const std::vector<Json>& documents) {
  for (const auto& document : documents) must(submit(document));
}

Answer KindsTest::edit(const Json& document, const std::string& patch, const std::string& suffix) {
  return done(client->call(
      {"PATCH", path_for(document, true) + suffix, to_text(yaml(patch)), "application/merge-patch+json"}));
}

void KindsTest::erase(const Json& document) {
  must(client->call({"DELETE", path_for(document, true) + "?propagationPolicy=Background"}));
}

Json KindsTest::stored(const Json& document) const {
  const auto& kind = *database->kind_named(text_of(document["kind"]));
  const auto found = database->find({kind.name, {kind.namespaced ? "default" : "", key_in(document).name}});
  return found ? found->document() : Json();
}

void KindsTest::stop_queue(const std::string& policy) {
  patch("ClusterQueue", "main", "spec: {stopPolicy: " + policy + "}");
}

std::string KindsTest::pod_states() const {
  std::vector<std::string> states;
  for (const auto& pod : all<Pod>()) {
    const auto state = pod->spec.scheduling_gates.empty() ? pod->status.phase : "gated";
    states.push_back(pod->metadata.name + "=" + (pod->metadata.deletion_timestamp ? "deleted" : state));
  }
  return joined(states, " ");
}

std::string KindsTest::used() const {
  Quantity cores;
  for (const auto& workload : all<Workload>()) {
    if (!workload->status.reserved() || workload->status.finished()) continue;
    for (const auto& pod_set : workload->spec.pod_sets) {
      const auto& given = *named(workload->status.admission->pod_set_assignments, pod_set.name);
      cores += given.resource_usage.at("cpu") / pod_set.count * workload->pods_needed(pod_set);
    }
  }
  return cores.text();
}

}  // namespace oncue::test
