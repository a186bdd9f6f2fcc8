#pragma once

#include "actors/hub/link.hpp"
#include "actors/runtime/controller_host.hpp"
#include "actors/runtime/owned.hpp"

// Links between processes, over CAF's I/O module. Both ends are given sockets that are already connected.
namespace oncue {

void add_network(caf::actor_system_config& settings);
/// Takes away the services by which a peer could read the configuration or start actors.
void close_services(caf::actor_system& system);

/// The hub's side of the links to joined processes. Its functions may be called on any thread.
class Gateway {
 public:
  explicit Gateway(const Environment& environment);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  /// Ends every link. New links go to `hub`, or are refused if it is null.
  void route_to(const HubInbox& hub);
  void admit(int socket) const;

 private:
  struct Links;

  caf::actor_system& system_;
  std::shared_ptr<Links> links_;
  Owned<caf::actor> door_;
};

/// A joined process's side of one connection to the hub. The controllers that the hub assigns end with it.
class Membership {
 public:
  Membership(const Environment& environment, int socket, const RoleOffer& offer);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership();

  bool is_lost() const;
  /// The latest list of replicas that the hub has sent.
  Directory directory() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
  Owned<LinkHandle> link_;
};

}  // namespace oncue
