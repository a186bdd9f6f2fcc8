#include "app/commands/commands.hpp"
#include "app/daemon/startup.hpp"
#include "app/install/deployment.hpp"
#include "app/io/configuration_files.hpp"
#include "app/io/logging.hpp"
#include "app/io/output.hpp"
#include "core/common/digest.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

struct ManifestOptions {
  std::string configuration;
  std::vector<std::string> job_kinds;
  std::string image = "oncue:latest";
  std::string output;
  bool without_definitions = false;
  bool ignore_unsupported = false;
};

void grant_job_kinds(Json& role, const JobKinds& kinds) {
  const auto grant = [&](const Kind& kind, const std::string& suffix, const std::vector<std::string>& verbs) {
    role["rules"].push_back({{"apiGroups", Json::array({kind.group})},
                             {"resources", Json::array({kind.plural + suffix})},
                             {"verbs", verbs}});
  };
  const auto name = key_in(role).name;
  if (name == deployment_name && kinds.gates_pods()) {
    grant(*find_kind("Pod"), "/status", {"patch"});
    grant(*find_kind("Pod"), "/finalizers", {"update"});
  }
  for (const auto& kind : kinds.all()) {
    if (name == "oncue-user" || name == "oncue-admin")
      grant(kind->resource, "", {"get", "list", "watch", "create", "update", "patch", "delete"});
    if (name != deployment_name) continue;
    for (const auto& other : kind->reads) grant(other, "", {"get", "list", "watch"});
    for (const auto& other : kind->makes) {
      grant(other, "", {"get", "list", "watch"});
      if (kind->reader == JobKind::Reader::RayService) grant(other, "", {"delete"});
    }
    if (kind->is_set()) grant(kind->resource, "", {"get", "list", "watch"});
    if (kind->gate) continue;
    grant(kind->resource, "", {"get", "list", "watch", "patch", "delete"});
    grant(kind->resource, "/finalizers", {"update"});
  }
}

void fill_in(Json& value, const std::map<std::string, Json>& words) {
  if (const auto* word = lookup(words, text_of(value))) {
    value = *word;
  } else if (value.is_structured()) {
    for (auto& each : value) fill_in(each, words);
  }
}

/// Prints everything. Throws BadInput.
int print_manifests(const ManifestOptions& options) {
  const auto file = read_configuration(options.configuration, options.job_kinds, *make_logger(false));
  const auto text = configuration_text(options.configuration, options.job_kinds);
  const JobKinds kinds(file.configuration);
  const WebhookRoute route{file.configuration.namespace_};
  auto documents = definitions(route);
  auto definition_names = Json::array();
  for (const auto& each : documents) definition_names.push_back(each["metadata"]["name"]);
  if (options.without_definitions) documents.clear();
  Json arguments{"attach", "--config", "/etc/oncue/configuration.yaml", "--log-format", "json"};
  if (options.ignore_unsupported) arguments.push_back("--ignore-unsupported");
  const std::map<std::string, Json> words{
      {"ARGUMENTS", arguments},
      {"CERTIFICATE_FOLDER", file.cluster.webhook.cert_dir},
      {"NAMESPACE", route.namespace_name},
      {"LEASE", file.cluster.leader_election.resource_name},
      {"LEASE_NAMESPACE", file.cluster.leader_election.resource_namespace},
      {"DEFINITIONS", definition_names},
      {"CONFIGURATION", text},
      {"CONFIGURATION_DIGEST", short_digest(text)},
      {"IMAGE", options.image},
      {"PORT", file.cluster.webhook.port},
      {"METRICS_PORT", metrics_address(file.cluster, true).value_or(Address{.port = 8443}).port}};
  for (auto& document : parse_yaml(std::string(deployment_files().front()))) {
    fill_in(document, words);
    if (document["kind"] == "ClusterRole") grant_job_kinds(document, kinds);
    documents.push_back(std::move(document));
  }
  std::ranges::move(webhook_configurations(route, kinds), std::back_inserter(documents));
  print_documents(documents, options.output);
  return 0;
}

}  // namespace

void add_manifests_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "manifests", "Print all that runs oncue inside a cluster, for kubectl apply",
      "oncue manifests --image example.com/oncue | kubectl apply --server-side -f -", print_manifests);
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  command.add_option("--image", options.image, "The image that you built from the Containerfile")
      ->capture_default_str();
  command.add_flag("--no-definitions", options.without_definitions,
                   "Leave out the CustomResourceDefinitions, for a cluster that has Kueue's");
  command.add_flag("--ignore-unsupported", options.ignore_unsupported, "Give the replicas that option");
  add_output(command, options.output, {"yaml", "json"});
}

}  // namespace oncue
