#pragma once

#include <deque>

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

/// The Events that a store has yet to write, because other writes go first. Each that is dropped is counted in
/// `oncue_events_dropped_total`, and the log tells of drops at most once a minute.
class EventQueue {
 public:
  struct Entry {
    Time time;
    Record record;
  };

  static constexpr std::size_t capacity = 100'000;

  explicit EventQueue(const Environment& environment);

  void push(Record record);
  /// It must not be empty.
  Entry pop();
  void note_drop(const std::string& why);
  /// Logs the drops that the log does not show yet.
  void log_drops();

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  /// Events should now be written even at some cost to other writes.
  bool is_crowded() const { return 2 * size() > capacity; }
  /// It must not be empty.
  Time oldest() const { return entries_.front().time; }

 private:
  const Environment& environment_;
  std::deque<Entry> entries_;
  std::size_t unlogged_ = 0;
  std::string last_cause_;
  Time quiet_until_;
};

}  // namespace oncue
