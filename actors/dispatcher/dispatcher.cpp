#include "actors/dispatcher/dispatcher.hpp"

#include "actors/support/spawn.hpp"

namespace oncue {
namespace {
struct Dispatcher {
  Dispatcher(const DispatcherHandle&, const Environment&) {}
  template <class T>
  void on(const T&) {}
};
}  // namespace

DispatcherHandle start_dispatcher(const Environment& environment, const Store<DispatcherEdit>&,
                                  const DispatchInbox&, const HubServices&, const ConnectWorker&) {
  return spawn<Dispatcher, DispatcherHandle>(environment);
}

}  // namespace oncue
