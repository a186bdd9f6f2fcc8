#pragma once

#include "app/install/kueue_installation.hpp"

namespace oncue {

/// Calls `done` until it returns true. Throws BadInput, with `problem`, if that takes longer than `limit`.
void poll_until(Duration limit, const std::string& problem, const std::function<bool()>& done);

/// Repeats `work` for some seconds if it throws BadInput, because the API server goes on calling a deleted
/// webhook for a moment.
void once_webhooks_have_gone(const std::function<void()>& work);

/// oncue as it is installed on a cluster, for the commands that take it away. They run with an administrator's
/// rights. Each call blocks, throws BadInput, and can be repeated.
class OncueInstallation {
 public:
  /// `namespace_name` may be empty, if the cluster shows where oncue is.
  OncueInstallation(ClusterEditor& editor, const std::string& namespace_name);

  const std::string& home() const { return home_; }
  const KueueInstallation& kueue() const { return kueue_; }

  struct Right {
    const char* verb;
    const char* group;
    const char* resource;
  };

  /// Throws unless the user may remove oncue's webhooks, and has `more` in all namespaces. A command that
  /// failed halfway would leave webhooks that refuse every job.
  void check_rights(const std::vector<Right>& more);
  /// Throws if oncue leads though it has no Deployment, since nothing here could stop it.
  void check_stoppable();
  void delete_deployment();
  /// Returns once no replica can write any more.
  void await_stop();
  void delete_webhooks();
  /// Deletes the APIServices that lead to oncue, and turns off the conversion webhooks that do.
  void detach_apis();
  /// The CRDs whose conversion webhook is oncue's.
  std::vector<Json> converted_definitions();
  /// Deletes the rest of what the manifests, the chart and the replicas have made, except CRDs and the
  /// namespace.
  void delete_objects();

 private:
  /// The Leases that an oncue has taken, and not released.
  std::vector<Key> held_leases();
  void await_release(Duration limit, const std::string& problem);

  ClusterEditor& editor_;
  std::string home_;
  KueueInstallation kueue_;
};

}  // namespace oncue
