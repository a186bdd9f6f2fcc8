#include "core/validation/configuration_file.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/devices/device_filter.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/model/names.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

constexpr auto configuration_version = "config.kueue.x-k8s.io/v1beta2";
constexpr auto separator = "\n---\n";

void settle_fair_sharing(Configuration& configuration, Findings& findings) {
  if (auto& fair = configuration.fair_sharing) {
    auto& strategies = fair->preemption_strategies;
    if (strategies.empty())
      strategies = {PreemptionStrategy::LessThanOrEqualToFinalShare, PreemptionStrategy::LessThanInitialShare};
    if (!std::ranges::is_sorted(strategies)) {
      findings.refuse("fairSharing.preemptionStrategies", "LessThanOrEqualToFinalShare must come first");
    }
  }
  if (const auto& usage = configuration.admission_fair_sharing) {
    if (usage->usage_half_life_time <= Duration::zero()) {
      findings.refuse("admissionFairSharing.usageHalfLifeTime",
                      "must be above 0, or no use would be remembered");
    }
    if (usage->usage_sampling_interval < Seconds(1))
      findings.refuse("admissionFairSharing.usageSamplingInterval", "must be at least 1s");
  }
}

void check_resources(const ResourceSettings& settings, Findings& findings) {
  if (settings.quota_check_strategy == QuotaCheckStrategy::IgnoreUndeclared &&
      !settings.exclude_resource_prefixes.empty()) {
    findings.refuse("resources.excludeResourcePrefixes",
                    "cannot be set with quotaCheckStrategy IgnoreUndeclared");
  }
  const auto refuse_pods = [&](bool named, const std::string& path) {
    if (named) findings.refuse(path, "a queue counts pods by itself, one for each; use another name");
  };
  for (std::size_t index = 0; index < settings.transformations.size(); ++index) {
    const auto path = item_path("resources.transformations", index);
    refuse_pods(settings.transformations[index].input == "pods", path + ".input");
    refuse_pods(settings.transformations[index].outputs.contains("pods"),
                entry_path(path + ".outputs", "pods"));
  }
  for (const auto& mapping : settings.device_class_mappings)
    refuse_pods(mapping.name == "pods", entry_path("resources.deviceClassMappings", mapping.name) + ".name");
}

/// A DeviceClass may be mapped once as whole devices, or once for each of its counters, but not both ways.
void check_mappings(const std::vector<DeviceClassMapping>& mappings, Findings& findings) {
  std::map<std::string, std::set<std::string>> counters;
  for (const auto& mapping : mappings) {
    const auto path = entry_path("resources.deviceClassMappings", mapping.name);
    const auto counter = mapping.sources.empty() ? "" : mapping.sources.front().counter.name;
    for (const auto& name : mapping.device_class_names) {
      auto& seen = counters[name];
      if (!seen.insert(counter).second || (seen.size() > 1 && seen.contains("")))
        findings.refuse(path, fmt::format("{} is mapped twice; remove one", name));
    }
    for (const auto& source : mapping.sources) {
      try {
        DeviceFilter().add({source.counter.device_selector});
      } catch (const expression::Error& error) {
        findings.refuse(path + ".sources.counter.deviceSelector", error.what());
      }
    }
  }
}

void check_namespace_selector(const Configuration& configuration, Findings& findings) {
  const auto& selector = configuration.managed_jobs_namespace_selector;
  if (!selector || selector->selects({{names::namespace_name_label, ""}})) return;
  for (const auto& name : {std::string("kube-system"), configuration.namespace_}) {
    if (selector->selects({{names::namespace_name_label, name}}))
      findings.warnings.push_back(
          fmt::format("managedJobsNamespaceSelector names {}, which is never managed", name));
  }
}

void settle_integrations(Configuration& configuration, Findings& findings) {
  auto& integrations = configuration.integrations;
  if (integrations.frameworks.empty()) integrations.frameworks = Integrations{}.frameworks;
  const JobKinds kinds(configuration);
  for (const auto& framework : integrations.frameworks) {
    if (framework != job_framework && framework != pod_framework && !kinds.of_framework(framework))
      findings.not_acted_on(entry_path("integrations.frameworks", framework));
  }
  for (const auto& kind : kinds.all()) {
    if (kinds.named(kind->resource.name) == kind.get() && kinds.of_framework(kind->framework) == kind.get())
      continue;
    findings.refuse("integrations.frameworks", fmt::format("{} ({}) is described twice; remove one",
                                                           kind->resource.name, kind->framework));
  }
  for (const auto& name : integrations.external_frameworks) {
    if (std::ranges::count(name, '.') >= 2) continue;
    findings.warnings.push_back(fmt::format(
        "integrations.externalFrameworks[{}] is not acted on; write it like Kind.v1.example.com", name));
  }
}

void throw_problems(const Findings& findings, const std::string& prefix) {
  std::vector<std::string> problems;
  problems.reserve(findings.unknown_fields.size() + findings.errors.size());
  for (const auto& field : findings.unknown_fields)
    problems.push_back(fmt::format("unknown field \"{}\"; {}", field.path, field.advice()));
  for (const auto& [field, message] : findings.errors)
    problems.push_back(fmt::format("{}: {}", field, message));
  if (!problems.empty()) throw BadInput(prefix + joined(problems, "; "));
}

std::string checked_description(const Json& document) {
  if (member(document, "kind") != "JobKind") throw BadInput("expected apiVersion: oncue/v1 and kind: JobKind");
  Findings findings;
  read_description(document, findings);
  throw_problems(findings, fmt::format("JobKind \"{}\": ", text_of(member(document, "framework"))));
  return to_text(document);
}

void settle(Configuration& configuration, const Json& gates, Findings& findings) {
  for (const auto& [gate, enabled] : gates.items()) {
    if (gate != "DisableWaitForPodsReady") {
      findings.not_acted_on(entry_path("featureGates", gate));
    } else if (enabled == true) {
      configuration.wait_for_pods_ready.reset();
    }
  }
  if (auto& readiness = configuration.wait_for_pods_ready;
      readiness && readiness->timeout == Duration::zero()) {
    readiness->timeout = WaitForPodsReady{}.timeout;
  }
  settle_integrations(configuration, findings);
  settle_fair_sharing(configuration, findings);
  check_namespace_selector(configuration, findings);
  check_resources(configuration.resources, findings);
  check_mappings(configuration.resources.device_class_mappings, findings);
}

void settle(ClusterSettings& settings, const std::string& home, Findings& findings) {
  if (settings.client_connection.qps == 0) settings.client_connection.qps = ClientConnection{}.qps;
  if (settings.webhook.host.empty()) settings.webhook.host = WebhookSettings{}.host;
  auto& election = settings.leader_election;
  if (election.resource_namespace.empty()) election.resource_namespace = home;
  if (election.retry_period <= Duration::zero() || election.renew_deadline <= election.retry_period ||
      election.lease_duration < election.renew_deadline + Seconds(1)) {
    findings.refuse(
        "leaderElection",
        "retryPeriod must be above 0, renewDeadline above that, and leaseDuration at least 1s more");
  }
}

}  // namespace

std::string as_further_documents(const std::string& descriptions) {
  std::string text;
  for (const auto& document : parse_yaml(descriptions))
    text.append(separator).append(checked_description(document));
  if (text.empty()) throw BadInput("it has no JobKind");
  return text + "\n";
}

ConfigurationFile parse_configuration(const std::string& text, const std::string& default_namespace) {
  Json document;
  std::vector<std::string> descriptions;
  for (auto& each : parse_yaml(text)) {
    if (document.is_null() && member(each, "kind") != "JobKind") {
      document = std::move(each);
    } else {
      descriptions.push_back(checked_description(each));
    }
  }
  Findings findings;
  auto file =
      read_configuration_document(std::move(document), std::move(descriptions), findings, default_namespace);
  throw_problems(findings, "");
  return file;
}

ConfigurationFile read_configuration_document(Json document, std::vector<std::string> descriptions,
                                              Findings& findings, const std::string& default_namespace) {
  if (member(document, "apiVersion") != configuration_version || member(document, "kind") != "Configuration") {
    findings.refuse("apiVersion",
                    fmt::format("expected apiVersion: {} and kind: Configuration", configuration_version));
    return {};
  }
  if (member(document, "namespace").is_null()) document["namespace"] = default_namespace;
  conform(document, type_named("Configuration"), nullptr, findings);
  Configuration configuration;
  ClusterSettings cluster;
  if (findings.errors.empty()) {
    configuration = decode_configuration(document);
    configuration.integrations.descriptions = descriptions;
    settle(configuration, member(document, "featureGates"), findings);
    if (at_path(document, "metrics.enableClusterQueueResources") == false)
      findings.not_acted_on("metrics.enableClusterQueueResources: false");
    cluster = decode_cluster_settings(document);
    settle(cluster, configuration.namespace_, findings);
  }
  std::vector<std::string> sections{"clientConnection", "leaderElection", "webhook", "internalCertManagement",
                                    "metrics"};
  if (!member(document, "metrics").contains("bindAddress")) sections.pop_back();
  std::erase_if(sections, [&](const std::string& name) { return !document.contains(name); });
  descriptions.insert(descriptions.begin(), to_text(document));
  return {std::move(configuration), findings.warnings, std::move(cluster), std::move(sections),
          joined(descriptions, separator)};
}

}  // namespace oncue
