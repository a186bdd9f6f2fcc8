#include "core/validation/ignored_settings.hpp"

#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/yaml.hpp"
#include "core/validation/feature_gates.hpp"

namespace oncue {
namespace {

/// Files often spell these out, and mean nothing by it.
const Json& kueues_defaults() {
  static const auto defaults = parse_yaml_document(R"(
clientConnection: {qps: 300, burst: 500}
health: {healthProbeBindAddress: ":8081", readinessEndpointName: /readyz, livenessEndpointName: /healthz}
internalCertManagement:
  {enable: true, webhookServiceName: kueue-webhook-service, webhookSecretName: kueue-webhook-server-cert}
leaderElection:
  {leaderElect: true, resourceName: c1f6bfd2.kueue.x-k8s.io, resourceLock: leases,
   leaseDuration: 15s, renewDeadline: 10s, retryPeriod: 2s}
metrics: {bindAddress: ":8443", localQueueMetrics: {enable: true}}
multiKueue: {gcInterval: 1m}
pprofBindAddress: "0"
visibilityServer: {bindPort: 8082}
webhook: {port: 9443, certDir: /tmp/k8s-webhook-server/serving-certs}
)");
  return defaults;
}

bool differs(const Json& value, const Json& default_value) {
  if (value.is_object()) {
    const auto members = value.items();
    return std::any_of(members.begin(), members.end(), [&](const auto& each) {
      return differs(each.value(), member(default_value, each.key()));
    });
  }
  if (const auto span = parse_duration(text_of(value))) return span != parse_duration(text_of(default_value));
  const bool unset = value.is_string() ? text_of(value).empty() : value.empty();
  return !unset && value != default_value;
}

/// `controller` is not among them: it sizes Kueue's pools of workers, which oncue does not need.
const std::vector<IgnoredSetting>& ignored_fields() {
  static const std::vector<IgnoredSetting> fields{
      {"health", "the probes are /healthz and /readyz on the webhooks' port"},
      {"internalCertManagement.webhookSecretName", "the Secret is oncue-authority"},
      {"internalCertManagement.webhookServiceName", "oncue has a Service of its own"},
      {"multiKueue.clusterProfile", "a worker is reached only by a kubeConfig"},
      {"multiKueue.gcInterval", "what is left over on a worker is deleted as soon as it is seen"},
      {"pprofBindAddress", "there is no profiler"},
      {"visibilityServer", "the visibility API is on the webhooks' port"}};
  return fields;
}

}  // namespace

std::vector<IgnoredSetting> ignored_settings(const Json& document, const Configuration& configuration) {
  std::vector<IgnoredSetting> ignored;
  for (const auto& [name, enabled] : member(document, "featureGates").items()) {
    if (auto gate = ignored_gate(name, enabled)) ignored.push_back(std::move(*gate));
  }
  const JobKinds kinds(configuration);
  for (const auto& framework : configuration.integrations.frameworks) {
    if (framework == job_framework || framework == pod_framework || kinds.of_framework(framework)) continue;
    const bool lacks_gate =
        framework == "sparkoperator.k8s.io/sparkapplication" && !configuration.features.spark;
    ignored.push_back({entry_path("integrations.frameworks", framework),
                       lacks_gate
                           ? "such jobs are not queued; set featureGates.SparkApplicationIntegration to true"
                           : "such jobs are not queued; check its spelling, or describe the kind in a JobKind",
                       Affects::Admission});
  }
  for (const auto& mapping : at_path(document, "resources.deviceClassMappings")) {
    const auto& name = text_of(mapping["name"]);
    if (named(configuration.resources.device_class_mappings, name)) continue;
    ignored.push_back({entry_path("resources.deviceClassMappings", name),
                       "its DeviceClasses count as not mapped; a capacity source needs the feature gate "
                       "KueueDRAIntegrationConsumableCapacity",
                       Affects::Admission});
  }
  std::ranges::copy_if(ignored_fields(), std::back_inserter(ignored),
                       [&](const IgnoredSetting& each) { return overrides_default(document, each.field); });
  if (at_path(document, "metrics.enableClusterQueueResources") == false)
    ignored.push_back(
        {"metrics.enableClusterQueueResources", "every ClusterQueue has metrics of its resources"});
  return ignored;
}

bool overrides_default(const Json& document, const std::string& path) {
  return differs(at_path(document, path), at_path(kueues_defaults(), path));
}

}  // namespace oncue
