#include "core/validation/configuration_file.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/parse_scalars.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/yaml.hpp"
#include "core/validation/configuration_rules.hpp"
#include "core/validation/configuration_source.hpp"
#include "core/validation/configuration_versions.hpp"
#include "core/validation/ignored_settings.hpp"
#include "core/validation/metrics_rules.hpp"
#include "core/validation/multikueue_rules.hpp"
#include "core/validation/tls_rules.hpp"

namespace oncue {
namespace {

constexpr auto separator = "\n---\n";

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

OptionalFeatures optional_features(const Json& gates) {
  const auto on = [&](const char* gate) { return member(gates, gate) == true; };
  return {.balanced_placement = on("TASBalancedPlacement"),
          .preferred_node_affinity = on("TASRespectNodeAffinityPreferred"),
          .consumable_capacity = on("KueueDRAIntegrationConsumableCapacity"),
          .concurrent_admission = on("ConcurrentAdmission"),
          .preemption_gates = on("ConcurrentAdmission") || on("MultiKueueOrchestratedPreemption"),
          .priority_boost = on("PriorityBoost"),
          .spark = on("SparkApplicationIntegration"),
          .custom_metric_labels = on("CustomMetricLabels"),
          .unadmitted_metrics = on("UnadmittedWorkloadsObservability"),
          .orchestrated_preemption = on("MultiKueueOrchestratedPreemption")};
}

/// Leaves out what the document's feature gates turn off.
Configuration effective_configuration(const Json& document) {
  auto configuration = decode_configuration(document);
  auto& resources = configuration.resources;
  const auto& gates = member(document, "featureGates");
  if (member(gates, "DisableWaitForPodsReady") == true) configuration.wait_for_pods_ready.reset();
  configuration.partial_admission = member(gates, "PartialAdmission") != false;
  configuration.short_workload_names = member(gates, "ShortWorkloadNames") == true;
  configuration.multi_kueue.enabled = member(gates, "MultiKueue") != false;
  configuration.features = optional_features(gates);
  if (member(gates, "AdmissionFairSharing") == false) configuration.admission_fair_sharing.reset();
  if (member(gates, "QuotaCheckStrategy") == false)
    resources.quota_check_strategy = QuotaCheckStrategy::BlockUndeclared;
  return configuration;
}

std::vector<std::string> cluster_sections_of(const Json& document) {
  std::vector<std::string> sections{"clientConnection", "leaderElection", "webhook",
                                    "internalCertManagement.enable", "metrics.bindAddress"};
  std::erase_if(sections, [&](const std::string& path) { return !overrides_default(document, path); });
  return sections;
}

/// Kueue would take the namespace that it runs in, which is its ConfigMap's.
void check_namespace(const ConfigurationSource& source, const std::string& default_namespace,
                     Findings& findings) {
  const auto& home = text_of(at_path(source.config_map, "metadata.namespace"));
  if (home.empty() || home == default_namespace ||
      !text_of(member(source.documents.front(), "namespace")).empty())
    return;
  findings.warnings.push_back(
      fmt::format("namespace is not set, so oncue uses {0}, but the ConfigMap is in {1}; to share a Lease with "
                  "a Kueue there, set namespace: {1}",
                  default_namespace, home));
}

}  // namespace

std::string as_further_documents(const std::string& descriptions) {
  std::string text;
  for (const auto& document : parse_yaml(descriptions))
    text.append(separator).append(checked_description(document));
  if (text.empty()) throw BadInput("it has no JobKind");
  return text + "\n";
}

std::string with_feature_gates(const std::string& configuration_text, std::string_view gates) {
  auto documents = find_configuration(parse_yaml(configuration_text)).documents;
  std::vector<std::string> entries;
  for (const auto& entry : boost::split(entries, gates, boost::is_any_of(","))) {
    if (boost::trim_copy(entry).empty()) continue;
    const auto equals = entry.find('=');
    const auto enabled = parse_flag(boost::trim_copy(entry.substr(equals + 1)));
    if (equals == std::string::npos || !enabled)
      throw BadInput(fmt::format("--feature-gates: write \"{}\" like Name=true or Name=false", entry));
    auto& section = documents.front()["featureGates"];
    if (!section.is_null() && !section.is_object()) throw BadInput("featureGates: must be a map");
    section[boost::trim_copy(entry.substr(0, equals))] = *enabled;
  }
  return text_of_documents(documents) + "\n";
}

ConfigurationFile parse_configuration(const std::string& text, const std::string& default_namespace) {
  const auto source = find_configuration(parse_yaml(text));
  std::vector<std::string> descriptions;
  std::transform(source.documents.begin() + 1, source.documents.end(), std::back_inserter(descriptions),
                 checked_description);
  Findings findings;
  check_namespace(source, default_namespace, findings);
  auto file = read_configuration_document(source.documents.front(), std::move(descriptions), findings,
                                          default_namespace);
  throw_problems(findings, "");
  return file;
}

ConfigurationFile read_configuration_document(Json document, std::vector<std::string> descriptions,
                                              Findings& findings, const std::string& default_namespace) {
  conform_configuration(document, findings);
  if (!findings.errors.empty()) return {};
  document.emplace("namespace", default_namespace);
  ConfigurationFile file{.configuration = effective_configuration(document),
                         .cluster = decode_cluster_settings(document),
                         .cluster_sections = cluster_sections_of(document)};
  file.configuration.integrations.descriptions = descriptions;
  settle(file.configuration, findings);
  check_multikueue_settings(document, file.configuration, findings);
  settle_metrics(file.configuration, findings);
  settle(file.cluster, file.configuration.namespace_, findings);
  if (at_path(document, "featureGates.TLSOptions") != false)
    file.tls =
        read_tls_settings(member(document, "tls"), file.cluster.internal_cert_management.enable, findings);
  for (const auto& [field, consequence, affects] : ignored_settings(document, file.configuration)) {
    findings.warnings.push_back(fmt::format("{} is not acted on: {}", field, consequence));
    if (affects == Affects::Admission) file.unserved.push_back({field, consequence});
  }
  file.warnings = findings.warnings;
  descriptions.insert(descriptions.begin(), to_text(document));
  file.text = joined(descriptions, separator);
  return file;
}

}  // namespace oncue
