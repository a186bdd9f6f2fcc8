#pragma once

#include <deque>
#include <set>

#include "actors/support/agenda.hpp"

namespace oncue {

/// Lets only a few writes that say why a Workload is pending be in flight. A Workload has one write in flight
/// at a time, so its admission would otherwise wait until thousands of reasons, its own among them, were
/// stored.
class ReasonWrites {
 public:
  explicit ReasonWrites(const Agenda<Key, WorkloadControllerEdit>& agenda) : agenda_(agenda) {}

  /// Whether the write may be sent now. If not, `next` gives the key when it may.
  bool admit(const Key& key) {
    if (has_room()) {
      in_flight_.push_back(key);
      return true;
    }
    if (const auto [at, added] = deferred_.insert(key); added) order_.push_back(at);
    return false;
  }

  /// The Workload that has waited longest for its turn, if there is room for a write.
  std::optional<Key> next() {
    while (!order_.empty() && has_room()) {
      auto key = std::move(deferred_.extract(order_.front()).value());
      order_.pop_front();
      if (!agenda_.is_in_flight(key)) return key;
    }
    return std::nullopt;
  }

 private:
  bool has_room() {
    constexpr std::size_t most = 16;
    constexpr std::size_t most_beside_others = 2;
    std::erase_if(in_flight_, [&](const Key& key) { return !agenda_.is_in_flight(key); });
    return in_flight_.size() < (agenda_.writes_in_flight() > in_flight_.size() ? most_beside_others : most);
  }

  const Agenda<Key, WorkloadControllerEdit>& agenda_;
  std::vector<Key> in_flight_;
  std::set<Key> deferred_;
  std::deque<std::set<Key>::iterator> order_;
};

}  // namespace oncue
