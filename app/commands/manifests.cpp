#include <set>

#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/daemon/startup.hpp"
#include "app/install/deployment.hpp"
#include "app/install/worker_access.hpp"
#include "app/io/configuration_files.hpp"
#include "app/io/logging.hpp"
#include "app/io/output.hpp"
#include "core/common/digest.hpp"
#include "core/schema/formats.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

struct ManifestOptions {
  std::string configuration;
  std::vector<std::string> job_kinds;
  std::string image = "oncue:latest";
  std::string namespace_name;
  std::string kueue_name = "kueue";
  std::string output;
  bool shadow = false;
  bool take_over = false;
  bool without_definitions = false;
  bool ignore_unsupported = false;
  bool allow_disruption = false;
  bool multikueue = false;
  std::vector<std::string> multikueue_secrets;
  bool worker_access = false;

  bool beside_kueue() const { return shadow || take_over; }
  /// If not, the replicas use Kueue's Configuration.
  bool is_configured() const { return !beside_kueue() || !configuration.empty(); }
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
    if (kind->managed_by) grant(kind->resource, "/status", {"patch"});
  }
  if (name != deployment_name) return;
  for (const auto& kind : kinds.only_dispatched()) {
    grant(kind, "", {"get", "list", "watch"});
    grant(kind, "/status", {"patch"});
  }
}

/// A TokenReview or SubjectAccessReview is created, but not stored.
void keep_only_reading(Json& role) {
  auto& rules = role["rules"].get_ref<Json::array_t&>();
  for (auto& rule : rules) {
    if (text_of(rule["resources"][0]).ends_with("reviews")) continue;
    std::erase_if(rule["verbs"].get_ref<Json::array_t&>(),
                  [](const Json& verb) { return verb != "get" && verb != "list" && verb != "watch"; });
  }
  std::erase_if(rules, [](const Json& rule) { return rule["verbs"].empty(); });
}

void fill_in(Json& value, const std::map<std::string, Json>& words) {
  if (const auto* word = lookup(words, text_of(value))) {
    value = *word;
  } else if (value.is_structured()) {
    for (auto& each : value) fill_in(each, words);
  }
}

void drop_conditional_items(Json& value) {
  if (value.is_array())
    std::erase_if(value.get_ref<Json::array_t&>(),
                  [](const Json& item) { return member(item, "if") == false; });
  if (value.is_object()) value.erase("if");
  if (value.is_structured()) std::ranges::for_each(value, drop_conditional_items);
}

/// The Configuration to grant rights for, in the namespace that oncue will run in. Throws BadInput.
ConfigurationFile planned_configuration(const ManifestOptions& options) {
  if (!options.is_configured() && !options.job_kinds.empty())
    throw BadInput("--job-kind: the replicas would read only Kueue's Configuration; give --config too");
  const auto& asked = options.namespace_name;
  auto file = read_configuration(options.configuration, options.job_kinds, *make_logger(false),
                                 asked.empty() ? Configuration{}.namespace_ : asked);
  if (!asked.empty() && file.configuration.namespace_ != asked) {
    throw BadInput(fmt::format("--namespace is {}, but {} has `namespace: {}`; remove one", asked,
                               options.configuration, file.configuration.namespace_));
  }
  if (!options.is_configured()) {
    file.configuration.features.spark = true;
    for (const auto& kind : built_in_job_kinds())
      file.configuration.integrations.frameworks.push_back(kind->framework);
  }
  return file;
}

Json attach_arguments(const ManifestOptions& options) {
  auto arguments = Json::array({"attach"});
  if (options.is_configured()) arguments.insert(arguments.end(), {"--config", "/etc/oncue/configuration.yaml"});
  arguments.insert(arguments.end(), {"--log-format", "json"});
  if (options.shadow) arguments.push_back("--shadow");
  if (options.take_over) arguments.push_back("--take-over");
  if (options.ignore_unsupported) arguments.push_back("--ignore-unsupported");
  if (options.allow_disruption) arguments.push_back("--allow-disruption");
  return arguments;
}

/// The values of the words in capitals in config/deployment.yaml.
std::map<std::string, Json> template_words(const ManifestOptions& options, const ConfigurationFile& file) {
  const auto text = configuration_text(options.configuration, options.job_kinds);
  const auto& home = file.configuration.namespace_;
  const auto& kueue = options.kueue_name;
  auto definition_names = Json::array();
  for (const auto& each : definitions({home})) definition_names.push_back(each["metadata"]["name"]);
  return {
      {"ARGUMENTS", attach_arguments(options)},
      {"CERTIFICATE_FOLDER", file.cluster.webhook.cert_dir},
      {"CONFIGURATION", text},
      {"CONFIGURATION_DIGEST", short_digest(text)},
      {"CONFIGURED", options.is_configured()},
      {"DEFINITIONS", definition_names},
      {"IMAGE", options.image},
      {"KUBECONFIG_SECRETS", options.multikueue_secrets},
      {"KUEUE_CONFIG_MAP", kueue + "-manager-config"},
      {"KUEUE_DEPLOYMENT", kueue + "-controller-manager"},
      {"KUEUE_WEBHOOKS",
       Json::array({kueue + "-mutating-webhook-configuration", kueue + "-validating-webhook-configuration"})},
      {"LEASES", std::set{LeaderElection{}.resource_name, file.cluster.leader_election.resource_name}},
      {"LEASE_NAMESPACE", file.cluster.leader_election.resource_namespace},
      {"METRICS_PORT", metrics_address(file.cluster, true).value_or(Address{.port = 8443}).port},
      {"NAMESPACE", home},
      {"OWNS_NAMESPACE", !options.beside_kueue() || home != Configuration{}.namespace_},
      {"PORT", file.cluster.webhook.port},
      // With a port name of its own, a shadow replica gets no webhook calls during an upgrade to another mode.
      {"PORT_NAME", options.shadow ? "shadow" : "https"},
      {"READS_KUBECONFIGS", options.multikueue || !options.multikueue_secrets.empty()},
      {"REPLICAS", options.shadow ? 1 : 2},
      {"SHADOWS", options.shadow},
      {"TAKES_OVER", options.take_over},
      {"WRITES", !options.shadow}};
}

/// An entry without rules does nothing until a replica fills them in, together with the `caBundle`. The entries
/// after the first are always printed so, because the replicas of an older release would never give them a
/// `caBundle`.
void leave_scope_to_replicas(Json& configuration, bool is_configured) {
  auto& webhooks = configuration["webhooks"];
  for (std::size_t index = is_configured ? 1 : 0; index < webhooks.size(); ++index) {
    for (const auto* field : webhook_scope_fields) webhooks[index].erase(field);
  }
}

/// A replica outside the cluster replaces `service` by `url`, and the API server refuses both together. With
/// the null, a later apply removes the `url`.
void clear_urls(Json& value) {
  if (value.contains("clientConfig")) value["clientConfig"]["url"] = nullptr;
  if (value.is_structured()) std::ranges::for_each(value, clear_urls);
}

/// Prints everything. Throws BadInput.
int print_manifests(const ManifestOptions& options) {
  const auto file = planned_configuration(options);
  if (options.worker_access) {
    print_documents(account_for_manager(file.configuration), options.output);
    return 0;
  }
  const JobKinds kinds(file.configuration);
  const WebhookRoute route{file.configuration.namespace_};
  auto documents = options.shadow ? std::vector<Json>{} : definitions(route);
  if (options.without_definitions || options.take_over)
    std::erase_if(documents, [](const Json& each) { return at_path(each, "spec.group") != accounting_group; });
  Json objects = parse_yaml(std::string(deployment_files().front()));
  fill_in(objects, template_words(options, file));
  drop_conditional_items(objects);
  for (auto& object : objects) {
    if (object["kind"] != "Namespace") object["metadata"]["labels"][name_label] = deployment_name;
    if (object["kind"] == "ClusterRole") grant_job_kinds(object, kinds);
    if (object["kind"] == "ClusterRole" && key_in(object).name == deployment_name && options.shadow)
      keep_only_reading(object);
    documents.push_back(std::move(object));
  }
  if (!options.shadow) {
    for (auto& each :
         webhook_configurations(route, kinds, file.configuration.managed_jobs_namespace_selector)) {
      leave_scope_to_replicas(each, options.is_configured());
      documents.push_back(std::move(each));
    }
  }
  std::ranges::for_each(documents, clear_urls);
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
  command.add_option("--image", options.image, "The image that the replicas run")->capture_default_str();
  const auto is_name = [](const std::string& text) {
    return std::string(format_problem("label", text).value_or(""));
  };
  command
      .add_option("-n,--namespace", options.namespace_name,
                  "Where oncue runs; by default the Configuration's, or kueue-system")
      ->type_name("NAME")
      ->check(is_name);
  auto* shadow = command.add_flag("--shadow", options.shadow, "Run beside Kueue, with rights only to read");
  command.add_flag("--take-over", options.take_over, "Stop Kueue, and take its place")->excludes(shadow);
  command.add_option("--kueue-name", options.kueue_name, "What the names of Kueue's objects begin with")
      ->type_name("NAME")
      ->check(is_name)
      ->capture_default_str();
  command.add_flag("--no-definitions", options.without_definitions,
                   "Leave out Kueue's and Kaiwo's CustomResourceDefinitions, for a cluster that has them");
  command.add_flag("--ignore-unsupported", options.ignore_unsupported, "Give the replicas that option");
  command.add_flag("--allow-disruption", options.allow_disruption, "Give the replicas that option");
  command.add_flag("--multikueue", options.multikueue,
                   "Let oncue read the Secrets in its namespace, for the kubeconfigs of worker clusters");
  command
      .add_option("--multikueue-secret", options.multikueue_secrets,
                  "The same, for only the Secrets that are named")
      ->type_name("NAME")
      ->check(
          [](const std::string& text) { return std::string(format_problem("subdomain", text).value_or("")); });
  command
      .add_flag("--worker-access", options.worker_access,
                "Print instead a worker cluster's ServiceAccount for a manager that has this Configuration")
      ->excludes("--image", "--shadow", "--take-over", "--kueue-name", "--no-definitions",
                 "--ignore-unsupported", "--allow-disruption", "--multikueue", "--multikueue-secret");
  add_output(command, options.output, {"yaml", "json"});
}

}  // namespace oncue
