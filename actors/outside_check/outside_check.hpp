#pragma once

#include "actors/runtime/owned.hpp"
#include "actors/support/environment.hpp"
#include "messages/reports.hpp"
#include "messages/store.hpp"

namespace oncue {

/// Connects an admission check of your own to a plane, through the Kubernetes API. The check gets the same two
/// handles as the built-in one, so it can be tested alone between probes. It must end before this does.
class OutsideCheck {
 public:
  /// An empty `kubeconfig` means the cluster that kubectl would use. `manager` is the `controllerName` of its
  /// AdmissionChecks: a verdict on any other is dropped. Throws BadInput.
  OutsideCheck(const std::string& kubeconfig, const std::string& manager, std::shared_ptr<spdlog::logger> log);
  OutsideCheck(const OutsideCheck&) = delete;
  OutsideCheck& operator=(const OutsideCheck&) = delete;
  ~OutsideCheck();

  const Environment& environment() const;
  Store<ProvisioningEdit> store() const;
  VerdictInbox verdicts() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace oncue
