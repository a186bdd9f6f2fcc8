#include "actors/runtime/network.hpp"

#include <atomic>
#include <random>

#include <caf/event_based_actor.hpp>
#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/io/scribe.hpp>
#include <caf/scoped_actor.hpp>

namespace oncue {
namespace {

/// CAF looks a published actor up by port number, though no port is open here.
constexpr std::uint16_t door_number = 1;
constexpr Seconds answer_limit{2};

caf::actor broker_of(caf::actor_system& system) {
  return system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"));
}

/// CAF identifies a process by its machine and its process ID, which two containers can share.
void name_at_random(caf::actor_system& system) {
  caf::node_id::default_data::host_id_type host{};
  std::random_device random;
  for (auto& byte : host) byte = static_cast<std::uint8_t>(random());
  const_cast<caf::node_id&>(system.node()) = caf::make_node_id(1, host);
}

/// Unlike other actors, a CAF broker does not close its mailbox at exit. Its own heartbeat message would land
/// there and keep it alive.
void close_mailbox_at_exit(const caf::actor& broker) {
  auto* actor = caf::actor_cast<caf::scheduled_actor*>(broker);
  actor->attach_functor(
      [actor](const caf::error& reason) { actor->caf::scheduled_actor::cleanup(caf::error(reason), nullptr); });
}

/// Mends what CAF's I/O module gets wrong.
class Repairs : public caf::actor_system::module {
 public:
  explicit Repairs(caf::actor_system& system) : system_(system) {}

  void init(caf::actor_system_config& /*settings*/) override { name_at_random(system_); }
  void start() override { close_mailbox_at_exit(broker_of(system_)); }
  void stop() override {}
  /// CAF sets modules up in the order of their IDs. This one runs after the I/O module and before any actor.
  id_t id() const override { return network_manager; }
  void* subtype_ptr() override { return this; }

 private:
  caf::actor_system& system_;
};

caf::io::scribe_ptr scribe_for(caf::actor_system& system, int socket) {
  return system.middleman().backend().new_scribe(socket);
}

}  // namespace

void add_network(caf::actor_system_config& settings) {
  settings.load<caf::io::middleman>();
  settings.module_factories.emplace_back([](caf::actor_system& system) { return new Repairs(system); });
  settings.add_message_type<Frame>("Frame");
  // Send heartbeats, but leave it to `Tunnel` to drop a silent peer. CAF's own timeout would also drop a peer
  // in the middle of a long frame.
  settings.set("middleman.heartbeat-interval", caf::timespan(Duration(250)));
  settings.set("middleman.workers", 0);
}

void close_services(caf::actor_system& system) {
  system.registry().erase(caf::atom("ConfigServ"));
  system.registry().erase(caf::atom("SpawnServ"));
}

struct Gateway::Links : std::enable_shared_from_this<Links> {
  explicit Links(Environment around) : environment(std::move(around)) {}

  /// Returns the hub's end of a new link, or null.
  caf::strong_actor_ptr open(const Handle<Frame>& peer) {
    std::unique_lock lock(mutex);
    if (!hub || !peer) return nullptr;
    const auto process = ++last_number;
    const auto close = [weak = weak_from_this(), process](const std::string& why) {
      if (const auto self = weak.lock()) self->close(process, why);
    };
    const auto link = start_link(environment, {[peer](Frame frame) { post(peer, std::move(frame)); },
                                               [to = hub, process](Envelope envelope) {
                                                 post(to, FromProcess{process, std::move(envelope)});
                                               },
                                               close});
    by_process.try_emplace(process, link);
    post(hub, Connect{process, [link](Envelope envelope) { post(link, std::move(envelope)); }});
    lock.unlock();
    peer->attach_functor([close] { close("its connection has closed, or has been silent"); });
    return caf::actor_cast<caf::strong_actor_ptr>(link);
  }

  void close(LinkNumber process, const std::string& why) {
    const std::scoped_lock lock(mutex);
    if (by_process.erase(process) > 0) post(hub, Disconnect{process, why});
  }

  Environment environment;
  std::mutex mutex;
  HubInbox hub;
  LinkNumber last_number = 0;
  std::map<LinkNumber, Owned<LinkHandle>> by_process;
};

Gateway::Gateway(const Environment& environment)
    : system_(*environment.system),
      links_(std::make_shared<Links>(environment)),
      door_(system_.spawn(
          [](caf::event_based_actor* self, const std::shared_ptr<Links>& links) -> caf::behavior {
            self->set_default_handler(caf::drop);
            return [links](const caf::strong_actor_ptr& peer) {
              return links->open(caf::actor_cast<Handle<Frame>>(peer));
            };
          },
          links_)) {}

Gateway::~Gateway() { route_to(HubInbox()); }

void Gateway::route_to(const HubInbox& hub) {
  const std::scoped_lock lock(links_->mutex);
  links_->by_process.clear();
  links_->hub = hub;
}

void Gateway::admit(int socket) const {
  caf::anon_send(broker_of(system_), caf::publish_atom::value, scribe_for(system_, socket), door_number,
                 caf::actor_cast<caf::strong_actor_ptr>(*door_), std::set<std::string>());
}

struct Membership::State {
  /// `peer` and `host` need no lock: they are set before the link gets any message that makes it use them.
  Handle<Frame> peer;
  std::optional<ControllerHost> host;
  std::atomic<bool> lost = false;
  std::atomic<Ref<Directory>> directory = share(Directory{});
};

Membership::Membership(const Environment& environment, int socket, const RoleOffer& offer)
    : state_(std::make_shared<State>()),
      link_(start_link(environment, {[state = state_](Frame frame) { post(state->peer, std::move(frame)); },
                                     [state = state_](Envelope envelope) {
                                       auto* directory = std::get_if<Directory>(&envelope.payload);
                                       if (!directory) return state->host->take(std::move(envelope));
                                       state->directory = share(std::move(*directory));
                                     },
                                     [state = state_](const std::string&) { state->lost = true; }})) {
  auto& system = *environment.system;
  state_->host.emplace(environment, [link = *link_](Envelope envelope) { post(link, std::move(envelope)); });
  const caf::scoped_actor self(system);
  caf::strong_actor_ptr found;
  const auto fail = [&](const caf::error&) { found = nullptr; };
  self->request(broker_of(system), answer_limit, caf::connect_atom::value, scribe_for(system, socket),
                door_number)
      .receive([&](const caf::node_id&, const caf::strong_actor_ptr& door,
                   const std::set<std::string>&) { found = door; },
               fail);
  if (found) {
    self->request(caf::actor_cast<caf::actor>(found), answer_limit,
                  caf::actor_cast<caf::strong_actor_ptr>(*link_))
        .receive([&](const caf::strong_actor_ptr& link) { found = link; }, fail);
  }
  state_->lost = !found;
  if (!found) return;
  state_->peer = caf::actor_cast<Handle<Frame>>(found);
  state_->peer->attach_functor([weak = std::weak_ptr(state_)] {
    if (const auto state = weak.lock()) state->lost = true;
  });
  post(*link_, Envelope{.payload = offer});
}

Membership::~Membership() { state_->host->stop_all(); }

bool Membership::is_lost() const { return state_->lost; }
Directory Membership::directory() const { return *state_->directory.load(); }

}  // namespace oncue
