#include "actors/support/event_queue.hpp"

#include "actors/support/meter.hpp"

namespace oncue {

EventQueue::EventQueue(const Environment& environment) : environment_(environment) {
  if (environment_.meters) count_dropped_events(*environment_.meters, 0);
}

void EventQueue::push(Record record) {
  if (size() == capacity) return note_drop("too many already wait to be written");
  entries_.push_back({environment_.now(), std::move(record)});
}

EventQueue::Entry EventQueue::pop() {
  auto entry = std::move(entries_.front());
  entries_.pop_front();
  if (entries_.empty() && environment_.now() >= quiet_until_) log_drops();
  return entry;
}

void EventQueue::note_drop(const std::string& why) {
  if (environment_.meters) count_dropped_events(*environment_.meters, 1);
  ++unlogged_;
  last_cause_ = why;
  if (environment_.now() >= quiet_until_) log_drops();
}

void EventQueue::log_drops() {
  if (unlogged_ == 0) return;
  environment_.log->warn("dropped {} Event(s): {}", std::exchange(unlogged_, 0), last_cause_);
  quiet_until_ = environment_.now() + std::chrono::minutes(1);
}

}  // namespace oncue
