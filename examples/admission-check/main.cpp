// Runs the check against the cluster or the plane that KUBECONFIG names, until it is stopped.
#include <csignal>

#include <spdlog/spdlog.h>

#include "actors/outside_check/outside_check.hpp"
#include "cost_centre.hpp"

int main() try {
  // Blocked before any thread starts, so that only `sigwait` gets them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int each : {SIGINT, SIGTERM}) sigaddset(&signals, each);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  using example::CostCentre;
  const oncue::OutsideCheck plane("", CostCentre::controller, spdlog::default_logger());
  const oncue::Owned check(
      oncue::spawn<CostCentre, CostCentre::Interface>(plane.environment(), plane.store(), plane.verdicts()));
  int received = 0;
  return sigwait(&signals, &received);
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return 1;
}
