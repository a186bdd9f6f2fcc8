#pragma once

#include "app/install/cluster_editor.hpp"

namespace oncue {

/// What a take-over changes of Kueue's, as it was before. It is kept in a ConfigMap in oncue's namespace, for
/// `oncue rollback`.
struct TakeoverRecord {
  static constexpr auto name = "oncue-takeover";

  std::string kueue_namespace;
  /// Of Kueue's Deployment.
  std::int32_t replicas = 1;
  /// Kueue's Configuration, which oncue goes on using if Kueue's ConfigMap is deleted.
  std::string configuration;
  /// Webhook configurations and APIServices, by collection and then by name.
  std::map<std::string, std::map<std::string, Json>> objects;
  /// By the name of the CRD: its `conversion`, and as `injectCaFrom` the annotation for cert-manager.
  std::map<std::string, Json> conversions;

  /// These block, and throw BadInput.
  static std::optional<TakeoverRecord> read(ClusterEditor& editor, const std::string& home);
  void write(ClusterEditor& editor, const std::string& home) const;

  bool operator==(const TakeoverRecord&) const = default;
};

}  // namespace oncue
