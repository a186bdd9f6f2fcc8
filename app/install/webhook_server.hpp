#pragma once

#include "app/daemon/startup.hpp"
#include "app/install/deployment.hpp"
#include "net/https_server.hpp"
#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// The HTTPS servers for the webhooks and the metrics, and their certificate.
class WebhookServer {
 public:
  /// Binds the ports. `listen` is the value of --webhook-listen, or empty. Throws BadInput.
  WebhookServer(const std::string& listen, const ClusterAccess& access, const ConfigurationFile& file);

  std::uint16_t port() const { return address_.port; }
  /// The port for metrics, if there is one, takes only the observer's calls.
  void start(const std::function<void(Call)>& observer, const std::function<void(Call)>& webhooks);
  void stop_keeping_connections() { server_->stop_keeping_connections(); }
  void stop();

  /// Valid after `renew`.
  const WebhookRoute& route() const { return route_; }

  /// Issues a certificate from what `authority` returns or, if `internalCertManagement` is off, rereads the one
  /// in `certDir`. Throws BadInput.
  void renew(const std::function<std::string()>& authority, const std::string& client_authority);

 private:
  const ClusterSettings& settings_;
  const TlsSettings& tls_;
  Address address_;
  std::unique_ptr<HttpsServer> server_;
  std::unique_ptr<HttpsServer> metrics_;
  WebhookRoute route_;
};

}  // namespace oncue
