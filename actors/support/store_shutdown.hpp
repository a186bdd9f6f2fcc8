#pragma once

#include <functional>

#include "actors/support/environment.hpp"
#include "actors/support/watchdog.hpp"
#include "messages/handle.hpp"

// The two steps by which a process stops its store without losing a write's outcome or an Event.
namespace oncue {

/// The store ignores the controllers' further writes, and calls `done` once the earlier ones have finished.
struct StopWrites {
  std::function<void()> done;
};

/// The store writes its waiting Events. It calls `report` with how many are left: at once, and as that changes.
struct WriteEvents {
  std::function<void(std::size_t left)> report;
};

}  // namespace oncue

ONCUE_MESSAGE(StopWrites)
ONCUE_MESSAGE(WriteEvents)

namespace oncue {

/// Blocks, and returns whether the writes finished within `limit`. The controllers should still run: for what
/// is left of `limit`, it waits until they have recorded the Events of those writes.
bool stop_writes(const Handle<StopWrites>& store, Watchdog& controllers, Duration limit);

/// Blocks for as long as the store makes progress, but ends within a Pod's grace period. It logs what is left.
void write_events(const Handle<WriteEvents>& store, spdlog::logger& log);

}  // namespace oncue
