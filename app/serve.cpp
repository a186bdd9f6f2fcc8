#include "app/serve.hpp"

#include <utility>

#include "actors/https/https_server.hpp"
#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/stand_ins/stand_ins.hpp"
#include "app/data_folder.hpp"
#include "app/logging.hpp"
#include "app/manifests.hpp"
#include "app/startup.hpp"

namespace oncue {
namespace {

/// With no port given, that of the last run is tried first, so that a restart keeps the kubeconfig as it was.
std::unique_ptr<HttpsServer> listen_on(const Address& address, const DataFolder& folder) {
  if (address.port != 0) return std::make_unique<HttpsServer>(address.host, address.port);
  try {
    return std::make_unique<HttpsServer>(address.host, folder.last_port());
  } catch (const BadInput&) {
    return std::make_unique<HttpsServer>(address.host, 0);
  }
}

}  // namespace

int serve(const ServeOptions& options) {
  const StopSignals signals;
  const auto log = make_logger(options.log_format == "json");
  const auto address = Address::parse("--listen", options.listen);
  auto file = read_configuration(options.configuration, *log);
  for (const auto& section : file.cluster_sections)
    log->warn("{}: {} is accepted, but only `oncue attach` acts on it", options.configuration, section);
  const auto manifests = read_manifests(options.manifests);

  const DataFolder folder(options.data);
  const auto front = listen_on(address, folder);
  const auto credentials = load_credentials(folder.path(), address.host);
  auto database = std::make_shared<Database>(open_sqlite_storage(folder.path() / "store.db"));

  ThreadedSystem system;
  const auto environment = system.environment(std::move(file.configuration), log);
  const Owned server(start_api_server(environment, std::exchange(database, nullptr), random_seed()));
  apply_manifests(manifests, *server, *log);
  const Plane plane(environment, *server, StopSignals::fail);
  std::optional<Owned<StandInsHandle>> stand_ins;
  if (options.play) stand_ins.emplace(start_stand_ins(environment, *server));

  // The front must let go of the API server's handle before the actor system ends.
  const std::shared_ptr<void> stop_front(nullptr, [&](void*) { front->stop(); });
  front->show(credentials);
  front->start(credentials.token, [handle = *server](Call call) { post(handle, std::move(call)); });
  const auto url = Address{address.host, front->port()}.url();
  const auto kubeconfig = folder.publish(kubeconfig_for(credentials, url), front->port());
  log->info("serving {}; to use it: export KUBECONFIG={}", url, kubeconfig.string());

  signals.wait(std::nullopt, "the API server failed; all that it acknowledged is stored");
  log->info("stopping");
  return 0;
}

}  // namespace oncue
