#include "tests/simulation/network.hpp"

#include "tests/simulation/violation.hpp"

namespace oncue::test {

struct Network::Connection {
  RoleOffer offer;
  LinkNumber number = 0;
  std::optional<Owned<LinkHandle>> hubs_end;
  std::optional<Owned<LinkHandle>> process_end;
  std::optional<ControllerHost> host;
  /// When the last frame in each direction arrives. No later one overtakes it.
  std::map<bool, Time> arrivals;
  bool given_up = false;
};

Network::Network(const Environment& environment, Dice& dice, Planner after, std::vector<RoleOffer> nodes)
    : environment_(environment), dice_(dice), after_(std::move(after)), processes_(std::move(nodes)) {}

Network::~Network() {
  while (!connections_.empty()) end(Wire(connections_.front()));
}

void Network::route_to(const HubInbox& hub) {
  while (!connections_.empty()) end(Wire(connections_.front()));
  hub_ = hub;
  ++hubs_;
  for (const auto& offer : processes_) connect_later(offer);
}

void Network::connect_later(const RoleOffer& offer) {
  after_(Duration(dice_.below(2000)), [this, offer, hub = hubs_] {
    if (hub != hubs_) return;
    const auto connection = connections_.emplace_back(std::make_shared<Connection>());
    connection->offer = offer;
    const auto number = connection->number = ++last_number_;
    const auto broken = [](const std::string& why) { throw Violation("a link broke: " + why); };
    const auto to_hub = [inbox = hub_, number](Envelope envelope) {
      post(inbox, FromProcess{number, std::move(envelope)});
    };
    const auto to_host = [connection](Envelope envelope) { connection->host->take(std::move(envelope)); };
    const auto hubs_end =
        *connection->hubs_end.emplace(start_link(environment_, {wire(connection, false), to_hub, broken}));
    const auto process_end =
        *connection->process_end.emplace(start_link(environment_, {wire(connection, true), to_host, broken}));
    connection->host.emplace(environment_,
                             [process_end](Envelope envelope) { post(process_end, std::move(envelope)); });
    post(hub_, Connect{number, [hubs_end](Envelope envelope) { post(hubs_end, std::move(envelope)); }});
    post(process_end, Envelope{.payload = offer});
  });
}

/// A real hub closes the connection of a process that it has given up on. This one goes on delivering, to test
/// that old epochs are dropped.
std::function<void(Frame)> Network::wire(const Wire& connection, bool to_hub) {
  return [this, connection, to_hub](Frame frame) {
    if (!connection->process_end) return;
    const auto now = environment_.now();
    auto& arrival = connection->arrivals[to_hub];
    arrival = std::max(arrival, now + Duration(dice_.chance(0.9) ? 0 : dice_.below(300)));
    after_(arrival - now, [this, connection, to_hub, frame = std::move(frame)] {
      const auto& receiver = to_hub ? connection->hubs_end : connection->process_end;
      if (!receiver) return;
      if (to_hub && connection->given_up) ++counters_["FrameFromAnOldEpoch"];
      post(**receiver, frame);
    });
  };
}

void Network::give_up(const Wire& connection) {
  if (connection->process_end && !std::exchange(connection->given_up, true))
    post(hub_, Disconnect{connection->number, "simulated"});
}

void Network::end(const Wire& connection) {
  connections_.remove(connection);
  connection->host->stop_all();
  connection->hubs_end.reset();
  connection->process_end.reset();
}

std::string Network::strike() {
  if (connections_.empty()) return "no node is there to fail";
  const auto connection = *std::next(connections_.begin(), dice_.below(std::ssize(connections_)));
  const auto replace_after = [&](Duration noticed, Duration ended) {
    after_(noticed, [this, connection] { give_up(connection); });
    after_(ended, [this, connection] {
      if (!connection->process_end) return;
      end(connection);
      connect_later(connection->offer);
    });
  };
  const auto& [name, roles] = connection->offer;
  const auto draw = dice_.below(10);
  if (draw < 2) {
    const auto role = *std::next(roles.begin(), dice_.below(std::ssize(roles)));
    connection->host->crash(role);
    return fmt::format("{} crashes on {}", name_of(role), name);
  }
  if (draw < 6) {
    ++counters_["ProcessKilled"];
    connection->host->stop_all();
    const Duration noticed(dice_.below(100));
    replace_after(noticed, noticed + Duration(dice_.below(400)));
    return name + " is killed";
  }
  ++counters_["ProcessCutOff"];
  constexpr Duration patience{2500};
  const Duration length(dice_.below(8000));
  for (const bool to_hub : {false, true})
    connection->arrivals[to_hub] = std::max(connection->arrivals[to_hub], environment_.now() + length);
  if (length > patience) replace_after(patience, length + Seconds(3));
  return fmt::format("{} is cut off for {} ms", name, length.count());
}

}  // namespace oncue::test
