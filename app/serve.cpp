#include "app/serve.hpp"

#include <utility>

#include "actors/https/https_server.hpp"
#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/stand_ins/stand_ins.hpp"
#include "app/clock_file.hpp"
#include "app/data_folder.hpp"
#include "app/hang_guard.hpp"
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
  auto storage = open_sqlite_storage(folder.path() / store_name);
  auto database = std::make_shared<Database>(storage);
  ClockFile clock(folder.path() / "clock");

  const HangGuard guard(log);
  ThreadedSystem system(!options.hub.peers.empty());
  auto environment = system.environment(std::move(file.configuration), log);
  environment.on_failure = [](const std::exception&) { StopSignals::fail(); };
  environment.meters = new_meters();
  // A client's request must not be able to end the process. /livez waits for the API server, and so tests it.
  const auto for_clients = environment;
  environment.watchdog = guard.watchdog();

  // All that can refuse the start comes before the commit, so that a refused start stores nothing.
  stage_manifests(manifests, *database, environment);
  const auto credentials = load_credentials(folder.path(), address.host);
  front->show(credentials);
  std::optional<PeerSite> peers;
  if (!options.hub.peers.empty()) {
    const auto authority = folder.path() / "peers.pem";
    peers.emplace(environment, options.hub, folder.path() / "join");
    peers->start(load_authority(authority), authority);
  }
  const auto url = Address{address.host, front->port()}.url();
  folder.prepare(kubeconfig_for(credentials, url), front->port());
  // Even an empty commit migrates the store, and shows that it can be written.
  if (database->commit().empty()) storage->commit({database->version()});
  storage.reset();

  const Owned server(start_api_server(for_clients, std::exchange(database, nullptr), random_seed()));
  const Owned observer(start_observer(for_clients, *server, observer_settings([] { return "standalone"; })));
  const Plane plane(environment, *server, {caller_of(*server), "default", file.text}, staffing.settings());
  if (peers) peers->lead_to(plane.hub());
  std::optional<Owned<StandInsHandle>> stand_ins;
  if (options.play) stand_ins.emplace(start_stand_ins(environment, *server));

  // The front must let go of the API server's handle before the actor system ends.
  const std::shared_ptr<void> stop_listening(nullptr, [&](void*) {
    front->stop();
    peers.reset();
  });
  front->start(credentials.token, routing(posting_to(*observer), staffing.in_front_of(*server, 503)));
  clock.save();
  log->info("serving {}; to use it: export KUBECONFIG={}", url, folder.publish().string());

  while (!signals.wait(Seconds(10), "the API server or the hub failed; all that was acknowledged is stored"))
    clock.save();
  log->info("stopping");
  return 0;
}

}  // namespace oncue
