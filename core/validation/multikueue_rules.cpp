#include "core/validation/multikueue_rules.hpp"

#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/model/elastic.hpp"
#include "core/model/multikueue.hpp"
#include "core/schema/formats.hpp"

namespace oncue {
namespace {

void check_cluster_source(const Json& source, Findings& findings) {
  if (source.contains("kubeConfig") == source.contains("clusterProfileRef"))
    findings.refuse("spec.clusterSource",
                    "Invalid value: give exactly one of kubeConfig and clusterProfileRef");
  for (const auto* path : {"kubeConfig.location", "clusterProfileRef.name"}) {
    if (at_path(source, path) == Json(""))
      findings.refuse(fmt::format("spec.clusterSource.{}", path), "Required value");
  }
}

void check_worker_list(const Json& spec, Findings& findings) {
  const auto clusters = texts_of(member(spec, "clusters"));
  std::set<std::string_view> seen;
  for (std::size_t index = 0; index < clusters.size(); ++index) {
    if (!seen.insert(clusters[index]).second)
      findings.refuse(item_path("spec.clusters", index),
                      fmt::format("Duplicate value: \"{}\"; remove one", clusters[index]));
  }
  if (member(spec, "quotaManagement") == "Automated") findings.not_acted_on("spec.quotaManagement: Automated");
}

/// Empty if `name` is like none of the built-in dispatchers, in full or by its last words.
std::string_view dispatcher_meant(const std::string& name) {
  const std::map<std::string_view, std::string_view> built_in{
      {"all-at-once", names::all_at_once_dispatcher},
      {"incremental", names::incremental_dispatcher},
      {"earliest-start", names::earliest_start_dispatcher}};
  const auto last_words = name.starts_with(names::kueue_group) || name.starts_with("oncue")
                              ? name.substr(name.find('/') + 1)
                              : name;
  for (const auto& [brief, full] : built_in) {
    if (!likely_meant(name, {full}).empty() ||
        !likely_meant(last_words, {brief, full.substr(full.find('/') + 1)}).empty())
      return full;
  }
  return {};
}

void check_dispatcher(const Json& section, const std::string& name, Findings& findings) {
  if (const auto meant = dispatcher_meant(name); !meant.empty() && meant != name)
    findings.warnings.push_back(
        fmt::format("multiKueue.dispatcherName is not built in, so jobs wait for another controller to "
                    "nominate workers; did you mean \"{}\"?",
                    meant));
  if (section.contains("incrementalDispatcherConfig") && name != names::incremental_dispatcher)
    findings.refuse("multiKueue.incrementalDispatcherConfig",
                    fmt::format("remove it, or set dispatcherName to {}", names::incremental_dispatcher));
}

void check_external_frameworks(const Configuration& configuration, Findings& findings) {
  const JobKinds kinds(configuration);
  const auto& frameworks = configuration.multi_kueue.external_frameworks;
  std::set<std::string> seen;
  for (std::size_t index = 0; index < frameworks.size(); ++index) {
    const auto path = item_path("multiKueue.externalFrameworks", index) + ".name";
    const auto& kind = kinds.only_dispatched()[index];
    if (std::ranges::count(frameworks[index].name, '.') < 2 || kind.name.empty() ||
        format_problem("label", kind.version) || format_problem("subdomain", kind.group)) {
      findings.refuse(path, "write it like Kind.v1.example.com");
    } else if (const auto* described = kinds.named(kind.name);
               described && described->resource.group == kind.group) {
      findings.refuse(path,
                      fmt::format("{} is enabled as {}, and is dispatched as its JobKind says; remove it here",
                                  kind.name, described->framework));
    } else if (described || find_kind(kind.name) || !seen.insert(kind.name).second) {
      findings.refuse(
          path, fmt::format("oncue tells kinds apart by name, and has a {} already; remove it", kind.name));
    }
  }
}

}  // namespace

void check_multikueue_object(std::string_view kind, const Json& document, const Json& before,
                             const MultiKueueSettings& settings, Findings& findings) {
  const auto& spec = member(document, "spec");
  const bool is_check =
      kind == AdmissionCheck::kind && member(spec, "controllerName") == names::multikueue_controller;
  if ((!is_check && kind != MultiKueueCluster::kind && kind != MultiKueueConfig::kind) ||
      spec == member(before, "spec"))
    return;
  if (kind == MultiKueueCluster::kind) check_cluster_source(member(spec, "clusterSource"), findings);
  if (kind == MultiKueueConfig::kind) check_worker_list(spec, findings);
  if (!settings.enabled)
    findings.warnings.push_back(
        fmt::format("this {} is accepted, but oncue does not act on it while the Configuration's featureGates "
                    "has MultiKueue: false",
                    kind));
}

void check_worker_names(const Workload& workload, const Workload* before, Findings& findings) {
  const auto& cluster = workload.status.cluster_name;
  const auto& nominated = workload.status.nominated_cluster_names;
  const bool is_chosen_now = !before || before->status.cluster_name != cluster;
  if (cluster.empty()) return;
  if (!nominated.empty() && (is_chosen_now || before->status.nominated_cluster_names != nominated))
    findings.refuse("status.nominatedClusterNames", "Forbidden: must be empty while status.clusterName is set");
  if (!before || !is_chosen_now) return;
  if (!before->status.cluster_name.empty()) {
    findings.refuse("status.clusterName", "Invalid value: field is immutable once it is set");
  } else if (!contains(before->status.nominated_cluster_names, cluster) && !predecessor_of(workload)) {
    findings.refuse("status.clusterName",
                    fmt::format("Invalid value: \"{}\": must be one of nominatedClusterNames", cluster));
  }
}

void check_multikueue_settings(const Json& document, const Configuration& configuration, Findings& findings) {
  check_dispatcher(member(document, "multiKueue"), configuration.multi_kueue.dispatcher_name, findings);
  check_external_frameworks(configuration, findings);
}

}  // namespace oncue
