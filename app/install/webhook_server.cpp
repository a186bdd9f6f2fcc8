#include "app/install/webhook_server.hpp"

#include <fmt/core.h>

#include "app/daemon/observer_setup.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

constexpr std::size_t largest_review = std::size_t{64} << 20U;

Address address_for(const std::string& listen, const ClusterAccess& access, const WebhookSettings& settings) {
  if (!listen.empty()) return Address::parse("--webhook-listen", listen);
  if (access.from_inside)
    return Address{settings.host, static_cast<std::uint16_t>(settings.port)}.with_both_families();
  if (access.host == "localhost" || access.host == "::1" || access.host.starts_with("127.")) return {};
  throw BadInput(
      "outside the cluster, give --webhook-listen with an address of this machine that the API server can "
      "reach");
}

}  // namespace

WebhookServer::WebhookServer(const std::string& listen, const ClusterAccess& access,
                             const ConfigurationFile& file)
    : settings_(file.cluster),
      tls_(file.tls),
      address_(address_for(listen, access, settings_.webhook)),
      server_(std::make_unique<HttpsServer>(address_.host, address_.port, largest_review)),
      route_{file.configuration.namespace_} {
  address_.port = server_->port();
  if (!address_.is_wildcard()) route_.url = address_.url();
  if (const auto address = metrics_address(settings_, access.from_inside))
    metrics_ = std::make_unique<HttpsServer>(address->host, address->port);
}

void WebhookServer::start(const std::function<void(Call)>& observer,
                          const std::function<void(Call)>& webhooks) {
  server_->start("", routing(observer, webhooks));
  const auto refuse = [](const Call& call) {
    call.exchange->respond(failure(404, "NotFound", "there is no such page"));
  };
  if (metrics_) metrics_->start("", routing(observer, refuse));
}

void WebhookServer::stop() {
  server_->stop();
  if (metrics_) metrics_->stop();
}

void WebhookServer::renew(const std::function<std::string()>& authority, const std::string& client_authority) {
  Credentials credentials;
  if (settings_.internal_cert_management.enable) {
    // The cluster reaches the visibility API through a Service, and checks that name.
    const auto service = fmt::format("{}.{}.svc", address_.is_wildcard() ? deployment_name : outside_service,
                                     route_.namespace_name);
    credentials = issue_credentials(authority(), "the Secret of the webhooks' authority",
                                    {service, address_.is_wildcard() ? service : address_.host});
  } else {
    const std::filesystem::path folder = settings_.webhook.cert_dir;
    credentials = {std::filesystem::exists(folder / "ca.crt") ? read_file(folder / "ca.crt") : "",
                   read_file(folder / "tls.crt"), read_file(folder / "tls.key")};
  }
  route_.authority = credentials.authority;
  server_->show(credentials, tls_, client_authority);
  if (metrics_) metrics_->show(credentials, tls_);
}

}  // namespace oncue
