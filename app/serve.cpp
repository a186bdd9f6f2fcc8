#include "app/serve.hpp"

#include <csignal>
#include <utility>

#include "actors/https/files.hpp"
#include "actors/https/https_server.hpp"
#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/stand_ins/stand_ins.hpp"
#include "app/data_folder.hpp"
#include "app/logging.hpp"
#include "app/manifests.hpp"
#include "core/model/lookup.hpp"
#include "core/schema/configuration_file.hpp"

namespace oncue {
namespace {

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;
};

Address parse_address(const std::string& text) {
  if (text.empty()) return {};
  const auto colon = text.rfind(':');
  const auto port = parse_integer<std::uint16_t>(text.substr(colon + 1));
  if (colon == std::string::npos || colon == 0 || !port)
    throw BadInput(fmt::format("--listen {}: write it like 127.0.0.1:6443", text));
  auto host = text.substr(0, colon);
  std::erase_if(host, [](char symbol) { return symbol == '[' || symbol == ']'; });
  return {host == "localhost" ? Address{}.host : host, *port};
}

std::string url_of(const std::string& host, std::uint16_t port) {
  if (host == "0.0.0.0" || host == "::") return url_of(Address{}.host, port);
  return fmt::format("https://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

/// With no port given, that of the last run is tried first, so that a restart keeps the kubeconfig as it was.
std::unique_ptr<HttpsServer> listen_on(const Address& address, const DataFolder& folder) {
  if (address.port != 0) return std::make_unique<HttpsServer>(address.host, address.port);
  try {
    return std::make_unique<HttpsServer>(address.host, folder.last_port());
  } catch (const BadInput&) {
    return std::make_unique<HttpsServer>(address.host, 0);
  }
}

Configuration read_configuration(const std::string& file, spdlog::logger& log) {
  if (file.empty()) return {};
  const auto text = read_file(file);
  try {
    auto [configuration, warnings] = parse_configuration(text);
    for (const auto& warning : warnings) log.warn("{}: {}", file, warning);
    return configuration;
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", file, error.what()));
  }
}

/// Must come before any thread starts, so that all of them inherit the mask.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int each : {SIGTERM, SIGINT, SIGUSR1}) sigaddset(&signals, each);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

std::uint64_t random_seed() {
  std::random_device device;
  return std::uint64_t{device()} << 32U | device();
}

}  // namespace

int serve(const ServeOptions& options) {
  const auto signals = block_stop_signals();
  const auto log = make_logger(options.log_format == "json");
  const auto address = parse_address(options.listen);
  auto configuration = read_configuration(options.configuration, *log);
  const auto manifests = read_manifests(options.manifests);

  const DataFolder folder(options.data);
  const auto front = listen_on(address, folder);
  const auto credentials = load_credentials(folder.path(), address.host);
  auto database = std::make_shared<Database>(open_sqlite_storage(folder.path() / "store.db"));

  ThreadedSystem system;
  const auto environment = system.environment(std::move(configuration), log);
  const Owned server(start_api_server(environment, std::exchange(database, nullptr), random_seed()));
  apply_manifests(manifests, *server, *log);
  const Plane plane(environment, *server, [] { kill(getpid(), SIGUSR1); });
  std::optional<Owned<StandInsHandle>> stand_ins;
  if (options.play) stand_ins.emplace(start_stand_ins(environment, *server));

  // The front must let go of the API server's handle before the actor system ends.
  const std::shared_ptr<void> stop_front(nullptr, [&](void*) { front->stop(); });
  front->start(credentials, [handle = *server](Call call) { post(handle, std::move(call)); });
  const auto url = url_of(address.host, front->port());
  const auto kubeconfig = folder.publish(kubeconfig_for(credentials, url), front->port());
  log->info("serving {}; to use it: export KUBECONFIG={}", url, kubeconfig.string());

  int received = 0;
  sigwait(&signals, &received);
  if (received == SIGUSR1)
    throw std::runtime_error("the API server failed; all that it acknowledged is stored");
  log->info("stopping");
  return 0;
}

}  // namespace oncue
