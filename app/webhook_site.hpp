#pragma once

#include "actors/https/https_server.hpp"
#include "app/installer.hpp"
#include "app/startup.hpp"

namespace oncue {

/// Where the webhooks listen, and the certificate that they show.
class WebhookSite {
 public:
  /// Takes the port. `listen` is the value of --webhook-listen, or empty. Throws BadInput.
  WebhookSite(const std::string& listen, const ClusterAccess& access, const ConfigurationFile& file);

  HttpsServer& server() { return *server_; }
  /// Valid after `renew`.
  const WebhookRoute& route() const { return route_; }

  /// Issues a certificate, or reads the given one again. Throws BadInput.
  void renew(Installer& installer);

 private:
  const ClusterSettings& settings_;
  Address address_;
  std::unique_ptr<HttpsServer> server_;
  WebhookRoute route_;
};

}  // namespace oncue
