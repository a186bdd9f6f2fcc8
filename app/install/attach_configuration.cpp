#include "app/install/attach_configuration.hpp"

#include <fmt/core.h>

#include "app/io/configuration_files.hpp"
#include "core/model/names.hpp"
#include "core/schema/yaml.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

/// Kueue's Configuration for an oncue in `home`, without what describes Kueue's own Pods.
std::string adapted(const ConfigurationFile& kueue, const std::string& home) {
  auto document = parse_yaml(kueue.text).front();
  for (const auto* section : {"webhook", "metrics", "internalCertManagement"}) document.erase(section);
  if (document.contains("leaderElection")) {
    for (const auto* field : {"leaderElect", "resourceName", "resourceNamespace"})
      document["leaderElection"].erase(field);
  }
  document["namespace"] = home;
  // Kueue never manages its own namespace, and oncue would spare only `home`.
  if (const auto& theirs = kueue.configuration.namespace_; theirs != home) {
    document["managedJobsNamespaceSelector"]["matchExpressions"].push_back(
        {{"key", names::namespace_name_label}, {"operator", "NotIn"}, {"values", Json::array({theirs})}});
  }
  return to_text(document) + "\n";
}

ConfigurationFile parse_kueues(const KueueInstallation::Settings& settings,
                               const std::string& kueue_namespace) try {
  return parse_configuration(settings.text, kueue_namespace);
} catch (const BadInput& error) {
  throw BadInput(fmt::format("Kueue's Configuration in {}: {}; mend that, or give --config", settings.source,
                             error.what()));
}

std::optional<LeaderElection> other_lease(const LeaderElection& kueues, LeaderElection own) {
  if (kueues.resource_namespace == own.resource_namespace && kueues.resource_name == own.resource_name)
    return std::nullopt;
  own.resource_namespace = kueues.resource_namespace;
  own.resource_name = kueues.resource_name;
  return own;
}

AttachConfiguration with_given(ConfigurationFile file, ClusterEditor& editor) {
  const KueueInstallation kueue(editor, file.configuration.namespace_);
  LeaderElection lease{.resource_namespace = kueue.namespace_name()};
  try {
    if (const auto settings = kueue.exists() ? kueue.settings() : std::nullopt) {
      lease = parse_kueues(*settings, kueue.namespace_name()).cluster.leader_election;
      editor.log().info("Kueue's Configuration in {} is not used, because oncue was given one",
                        settings->source);
    }
  } catch (const BadInput& error) {
    editor.log().warn("assuming that Kueue has its default Lease: {}", error.what());
  }
  auto other = kueue.exists() ? other_lease(lease, file.cluster.leader_election) : std::nullopt;
  return {std::move(file), kueue, "", std::move(other)};
}

}  // namespace

AttachConfiguration find_configuration(const std::string& file, const std::vector<std::string>& job_kinds,
                                       const ClusterAccess& access, ClusterEditor& editor) {
  auto& log = editor.log();
  const auto installed = access.from_inside ? access.namespace_name : find_oncue(editor);
  const auto usual = installed.value_or(Configuration{}.namespace_);
  if (!file.empty()) return with_given(read_configuration(file, job_kinds, log, usual), editor);
  const auto home = installed.value_or(KueueInstallation(editor, usual).namespace_name());
  const KueueInstallation kueue(editor, home);
  const auto settings = kueue.settings();
  if (!settings) {
    log.info("using the default Configuration: --config gives none, and none of Kueue's was found");
    return with_given(read_configuration("", job_kinds, log, home), editor);
  }
  const auto theirs = parse_kueues(*settings, kueue.namespace_name());
  log.info("using Kueue's Configuration, from {}", settings->source);
  for (const auto& warning : theirs.warnings) log.warn("{}: {}", settings->source, warning);
  auto text = adapted(theirs, home);
  for (const auto& other : job_kinds) text += as_further_documents(read_text(other));
  auto own = parse_configuration(text);
  own.unserved = theirs.unserved;
  auto lease = other_lease(theirs.cluster.leader_election, own.cluster.leader_election);
  return {std::move(own), kueue, settings->text, std::move(lease)};
}

}  // namespace oncue
