#include "core/schema/configuration_file.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/devices/device_filter.hpp"
#include "core/model/lookup.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

constexpr auto configuration_version = "config.kueue.x-k8s.io/v1beta2";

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
}

/// A class is counted whole under one name, or by each of its counters under one name.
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
  auto& frameworks = configuration.integrations.frameworks;
  if (frameworks.empty()) frameworks = Integrations{}.frameworks;
  for (const auto& framework : frameworks) {
    if (framework != "batch/job") findings.not_acted_on(entry_path("integrations.frameworks", framework));
  }
  settle_fair_sharing(configuration, findings);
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

ConfigurationFile parse_configuration(const std::string& text) {
  auto document = parse_yaml_document(text);
  if (member(document, "apiVersion") != configuration_version || member(document, "kind") != "Configuration") {
    throw BadInput(fmt::format("expected apiVersion: {} and kind: Configuration", configuration_version));
  }
  Findings findings;
  conform(document, type_named("Configuration"), nullptr, findings);
  Configuration configuration;
  ClusterSettings cluster;
  if (findings.errors.empty()) {
    configuration = decode_configuration(document);
    settle(configuration, member(document, "featureGates"), findings);
    if (at_path(document, "metrics.enableClusterQueueResources") == false)
      findings.not_acted_on("metrics.enableClusterQueueResources: false");
    cluster = decode_cluster_settings(document);
    settle(cluster, configuration.namespace_, findings);
  }
  std::vector<std::string> problems;
  problems.reserve(findings.unknown_fields.size() + findings.errors.size());
  for (const auto& field : findings.unknown_fields)
    problems.push_back(fmt::format("unknown field \"{}\"; check its spelling", field));
  for (const auto& [field, message] : findings.errors)
    problems.push_back(fmt::format("{}: {}", field, message));
  if (!problems.empty()) throw BadInput(joined(problems, "; "));
  std::vector<std::string> sections{"clientConnection", "leaderElection", "webhook", "internalCertManagement",
                                    "metrics"};
  if (!member(document, "metrics").contains("bindAddress")) sections.pop_back();
  std::erase_if(sections, [&](const std::string& name) { return !document.contains(name); });
  return {std::move(configuration), std::move(findings.warnings), std::move(cluster), std::move(sections),
          to_text(document)};
}

}  // namespace oncue
