#pragma once

#include <cstdint>

#include "core/common/time.hpp"

// The parts of Kueue's Configuration that only matter beside a real cluster. The defaults are Kueue's.
namespace oncue {

struct ClientConnection {
  /// Below zero there is no limit.
  double qps = 300;
  std::int32_t burst = 500;
};

struct LeaderElection {
  bool leader_elect = true;
  std::string resource_name = "c1f6bfd2.kueue.x-k8s.io";
  /// Defaults to `Configuration::namespace_`.
  std::string resource_namespace;
  Duration lease_duration = Seconds(15);
  Duration renew_deadline = Seconds(10);
  Duration retry_period = Seconds(2);
};

struct WebhookSettings {
  std::string host = "0.0.0.0";
  std::int32_t port = 9443;
  std::string cert_dir = "/tmp/k8s-webhook-server/serving-certs";
};

struct CertificateManagement {
  bool enable = true;
};

struct MetricsSettings {
  /// If empty, metrics use port 8443 when oncue runs in a Pod, and get no separate port otherwise. With "0"
  /// they never get one.
  std::string bind_address;
};

struct ClusterSettings {
  MetricsSettings metrics;
  ClientConnection client_connection;
  LeaderElection leader_election;
  WebhookSettings webhook;
  CertificateManagement internal_cert_management;
};

}  // namespace oncue
