#include "app/serve.hpp"

#include <utility>

#include "actors/https/https_server.hpp"
#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/stand_ins/stand_ins.hpp"
#include "app/data_folder.hpp"
#include "app/logging.hpp"
#include "app/manifests.hpp"
#include "app/observing.hpp"
#include "app/peer_site.hpp"
#include "app/roles.hpp"
#include "app/startup.hpp"

namespace oncue {

int serve(const ServeOptions& options) {
  const StopSignals signals;
  const auto log = make_logger(options.log_format == "json");
  const auto address = Address::parse("--listen", options.listen);
  auto file = read_configuration(options.configuration, options.job_kinds, *log);
  for (const auto& section : file.cluster_sections)
    log->warn("{}: {} is accepted, but only `oncue attach` acts on it", options.configuration, section);
  const auto manifests = read_manifests(options.manifests);
  const Staffing staffing(options.hub, file.configuration, *log);

  const DataFolder folder(options.data, "--data");
  const auto front = listen_on<HttpsServer>(address, folder.last_port());
  const auto credentials = load_credentials(folder.path(), address.host);
  auto database = std::make_shared<Database>(open_sqlite_storage(folder.path() / store_name));

  ThreadedSystem system(!options.hub.peers.empty());
  auto environment = system.environment(std::move(file.configuration), log);
  environment.on_failure = [](const std::exception&) { StopSignals::fail(); };
  environment.meters = new_meters();
  const Owned server(start_api_server(environment, std::exchange(database, nullptr), random_seed()));
  apply_manifests(manifests, *server, *log);
  const Owned observer(start_observer(environment, *server, observer_settings([] { return "standalone"; })));
  const Plane plane(environment, *server, {caller_of(*server), "default", file.text}, staffing.settings());
  std::optional<PeerSite> peers;
  if (!options.hub.peers.empty()) {
    const auto authority = folder.path() / "peers.pem";
    peers.emplace(environment, options.hub, folder.path() / "join");
    peers->start(load_authority(authority), authority);
    peers->lead_to(plane.hub());
  }
  std::optional<Owned<StandInsHandle>> stand_ins;
  if (options.play) stand_ins.emplace(start_stand_ins(environment, *server));

  // The front must let go of the API server's handle before the actor system ends.
  const std::shared_ptr<void> stop_front(nullptr, [&](void*) { front->stop(); });
  front->show(credentials);
  front->start(credentials.token, routing(posting_to(*observer), staffing.in_front_of(*server, 503)));
  const auto url = Address{address.host, front->port()}.url();
  const auto kubeconfig = folder.publish(kubeconfig_for(credentials, url), front->port());
  log->info("serving {}; to use it: export KUBECONFIG={}", url, kubeconfig.string());

  signals.wait(std::nullopt, "the API server or the hub failed; all that was acknowledged is stored");
  log->info("stopping");
  return 0;
}

}  // namespace oncue
