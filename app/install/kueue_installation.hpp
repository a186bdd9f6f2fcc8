#pragma once

#include "app/install/takeover_record.hpp"

namespace oncue {

/// Kueue as it is installed on a cluster, whether it runs or not. Each call blocks, and throws BadInput.
///
/// It is looked for only in the namespace that its webhook configurations name, or that a take-over has
/// recorded, or else in kueue-system. A search of all namespaces could find a Deployment of any user.
class KueueInstallation {
 public:
  /// A Configuration, and where it was found.
  struct Settings {
    std::string text;
    std::string source;
  };

  /// `home` is oncue's namespace.
  KueueInstallation(ClusterEditor& editor, std::string home);

  const std::string& namespace_name() const { return namespace_; }
  /// Whether anything of Kueue's was found.
  bool exists() const { return exists_; }
  bool was_taken_over() const { return record_.has_value(); }
  /// Its webhook configurations, whatever their names, by collection and then by name. Empty once oncue has
  /// taken over.
  std::map<std::string, std::map<std::string, Json>> webhooks() const;
  /// Null if there is none.
  Json deployment() const;
  /// Whether its Deployment has Pods, or is meant to.
  bool has_replicas() const;
  /// From the ConfigMap and the arguments of its Deployment, or else as a take-over has recorded it.
  std::optional<Settings> settings() const;

  /// Adds to the `TakeoverRecord` all that is still Kueue's. Call it before changing any of that.
  void record(const std::string& configuration) const;
  void scale(std::int32_t replicas) const;
  /// Kueue's webhooks would block the creation of Pods and jobs once it has stopped.
  void remove_webhooks() const;

 private:
  std::string deployments_path() const { return collection_in("/apis/apps/v1", namespace_, "deployments"); }

  ClusterEditor& editor_;
  std::string home_;
  std::string namespace_ = "kueue-system";
  /// What the names of its objects begin with.
  std::string prefix_ = "kueue";
  std::optional<TakeoverRecord> record_;
  bool exists_ = false;
};

/// The namespace of an oncue that is installed on the cluster, if there is one and it may be read. Blocks.
std::optional<std::string> find_oncue(ClusterEditor& editor);

}  // namespace oncue
