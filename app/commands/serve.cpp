#include <utility>

#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/simulation/stand_ins.hpp"
#include "app/commands/commands.hpp"
#include "app/daemon/hang_guard.hpp"
#include "app/daemon/observer_setup.hpp"
#include "app/daemon/peer_server.hpp"
#include "app/daemon/role_settings.hpp"
#include "app/daemon/startup.hpp"
#include "app/io/clock_file.hpp"
#include "app/io/configuration_files.hpp"
#include "app/io/data_folder.hpp"
#include "app/io/logging.hpp"
#include "app/io/manifests.hpp"
#include "net/https_server.hpp"

namespace oncue {
namespace {

struct ServeOptions {
  std::string data;
  std::string listen;
  std::string configuration;
  std::vector<std::string> job_kinds;
  std::vector<std::string> manifests;
  HubOptions hub;
  bool play = false;
  std::string log_format = "text";
};

/// Runs until SIGTERM or SIGINT, and returns the exit code. Throws if it cannot start.
int serve(const ServeOptions& options) {
  const StopSignals signals;
  const auto log = make_logger(options.log_format == "json");
  const auto address = Address::parse("--listen", options.listen);
  auto file = read_configuration(options.configuration, options.job_kinds, *log);
  for (const auto& section : file.cluster_sections)
    log->warn("{}: {} is accepted, but only `oncue attach` acts on it", options.configuration, section);
  const auto manifests = read_manifests(options.manifests);
  const RoleSettings role_settings(options.hub, file.configuration, *log);

  const DataFolder folder(options.data, "--data");
  const auto https_server = listen_on<HttpsServer>(address, folder.last_port());
  auto storage = open_sqlite_storage(folder.path() / store_name);
  auto database = std::make_shared<Database>(storage);
  ClockFile clock(folder.path() / "clock");

  const HangGuard guard(log);
  ThreadedSystem system(!options.hub.peers.empty());
  auto environment = system.environment(std::move(file.configuration), log);
  environment.on_failure = [](const std::exception&) { StopSignals::fail(); };
  environment.meters = new_meters();
  // These actors get no watchdog, or a client's slow request could end the process. A hang still shows, because
  // the API server answers /livez.
  const auto for_clients = environment;
  environment.watchdog = guard.watchdog();

  // Every step that can fail the start comes before the commit, so that a failed start stores nothing.
  stage_manifests(manifests, *database, environment);
  const auto credentials = load_credentials(folder.path(), address.host);
  https_server->offer_http2();
  https_server->show(credentials, file.tls);
  std::optional<PeerServer> peers;
  if (!options.hub.peers.empty()) {
    const auto authority = folder.path() / "peers.pem";
    peers.emplace(environment, options.hub, folder.path() / "join");
    peers->start(load_authority(authority), authority);
  }
  const auto url = Address{address.host, https_server->port()}.url();
  folder.prepare(kubeconfig_for(credentials, url), https_server->port());
  // Even an empty commit migrates the store, and shows that it can be written.
  if (database->commit().empty()) storage->commit({database->version()});
  storage.reset();

  const Owned server(start_api_server(for_clients, std::exchange(database, nullptr), random_seed()));
  const Owned observer(start_observer(for_clients, *server, observer_settings([] { return "standalone"; })));
  const Plane plane(environment, *server, {caller_of(*server), "default", file.text}, role_settings.settings());
  if (peers) peers->route_to(plane.hub());
  std::optional<Owned<StandInsHandle>> stand_ins;
  if (options.play) stand_ins.emplace(start_stand_ins(environment, *server));

  // The HTTPS server must release the API server's handle before the actor system ends.
  const std::shared_ptr<void> stop_listening(nullptr, [&](void*) {
    https_server->stop();
    peers.reset();
  });
  https_server->start(credentials.token,
                      routing(posting_to(*observer), role_settings.in_front_of(*server, 503)));
  clock.save();
  log->info("serving {}; to use it: export KUBECONFIG={}", url, folder.publish().string());

  while (!signals.wait(Seconds(10), "the API server or the hub failed; all that was acknowledged is stored"))
    clock.save();
  log->info("stopping");
  stop_writes(*server, *environment.watchdog, Seconds(10));
  write_events(*server, *log);
  return 0;
}

}  // namespace

void add_serve_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(program, code, "serve",
                                        "Run the whole control plane, with its own API server, in this process",
                                        "oncue serve --data ./plane -f config/demo --play &\n  kubectl "
                                        "--kubeconfig ./plane/kubeconfig get workloads",
                                        serve);
  command.add_option("--data", options.data, "The folder for the store, the credentials and the kubeconfig")
      ->required()
      ->type_name("DIR");
  command.add_option("--listen", options.listen, "Where to serve HTTPS. By default, a free port on 127.0.0.1")
      ->type_name("ADDRESS:PORT");
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  command
      .add_option("-f,--filename", options.manifests,
                  "A file or folder of YAML or JSON to apply at start; may be repeated")
      ->type_name("PATH");
  command.add_flag("--play", options.play,
                   "Pretend to run the jobs' controllers, the nodes and the autoscaler");
  add_hub_options(command, options.hub);
  add_log_format(command, options.log_format);
}

}  // namespace oncue
