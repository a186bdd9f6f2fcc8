#include "app/daemon/peer_server.hpp"

#include "app/daemon/startup.hpp"
#include "core/schema/json.hpp"
#include "messages/wire.hpp"

namespace oncue {
namespace {

std::uint16_t last_port_in(const std::filesystem::path& join_file) try {
  return Address::parse("", JoinFile::read(join_file).addresses.front()).port;
} catch (const BadInput&) {
  return 0;
}

}  // namespace

PeerServer::PeerServer(const Environment& environment, const HubOptions& options,
                       std::filesystem::path join_file)
    : log_(environment.log), path_(std::move(join_file)), gateway_(environment) {
  const auto bound = Address::parse("--peers", options.peers);
  if (!options.advertise.empty() &&
      (bound.port == 0 || Address::parse("--advertise", options.advertise).port == 0))
    throw BadInput(
        "--advertise: other processes could not know a port that is left to chance; give one here, and in "
        "--peers");
  listener_ = listen_on<PeerListener>(bound, last_port_in(path_));
  const auto reached = options.advertise.empty() ? Address{bound.host, listener_->port()}
                                                 : Address::parse("--advertise", options.advertise);
  address_ = Address{reached.is_wildcard() ? host_name() : reached.host, reached.port}.text();
}

void PeerServer::start(const std::string& authority, const std::string& source) {
  file_ = {{address_}, issue_client_credentials(authority, source)};
  const auto greet = [this] {
    const std::scoped_lock lock(mutex_);
    return hub_ ? Greeting{Greeting::Answer::Welcome}
                : Greeting{Greeting::Answer::Later, "it does not lead", file_.addresses};
  };
  listener_->start(issue_credentials(authority, source, {}),
                   {protocol_version(), greet, [this](int socket) { gateway_.admit(socket); },
                    [this](const std::string& complaint) { log_->warn("{}", complaint); }});
  file_.write(path_);
  log_->info("listening for processes at {}; to add one: oncue join {} --roles ROLE,...", address_,
             path_.string());
}

void PeerServer::route_to(const HubInbox& hub) {
  const std::scoped_lock lock(mutex_);
  if (hub_) listener_->hang_up();
  gateway_.route_to(hub_ = hub);
  if (hub_) post(hub_, Directory{file_.addresses});
}

void PeerServer::list(const std::vector<std::string>& addresses) {
  std::vector<std::string> ours_first{address_};
  std::ranges::copy_if(addresses, std::back_inserter(ours_first),
                       [&](const auto& each) { return each != address_; });
  const std::scoped_lock lock(mutex_);
  if (std::exchange(file_.addresses, ours_first) == ours_first) return;
  if (hub_) post(hub_, Directory{ours_first});
  file_.write(path_);
}

}  // namespace oncue
