#pragma once

#include "actors/runtime/owned.hpp"
#include "actors/support/environment.hpp"
#include "messages/reports.hpp"
#include "messages/store.hpp"

namespace oncue {

/// Connects an admission check controller of your own to oncue, through the Kubernetes API. The controller gets
/// the same two handles as the built-in provisioning controller, so it can be tested alone with `Probe`s. It
/// must end before this object is destroyed, which waits for every actor.
class OutsideCheck {
 public:
  /// An empty `kubeconfig` means the cluster that kubectl would use. `manager` is the `controllerName` of your
  /// AdmissionChecks: a verdict on any other check is dropped. Throws BadInput.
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
