#pragma once

#include <deque>
#include <set>

#include "core/model/object.hpp"

namespace oncue {

/// Hands out subjects in the order in which they came, and on average no more than one for each `interval`. A
/// subject that is added again while it waits keeps its place.
class PacedQueue {
 public:
  PacedQueue(Duration interval, int burst) : interval_(interval), burst_(interval * (burst - 1)) {}

  void add(const Subject& subject) {
    if (waiting_.insert(subject).second) order_.push_back(subject);
  }

  std::optional<Time> next_turn() const {
    return order_.empty() ? std::nullopt : std::optional(paid_until_ - burst_);
  }

  std::vector<Subject> take(Time now) {
    std::vector<Subject> due;
    for (; next_turn().value_or(never) <= now; order_.pop_front()) {
      paid_until_ = std::max(paid_until_, now) + interval_;
      waiting_.erase(due.emplace_back(order_.front()));
    }
    return due;
  }

 private:
  Duration interval_;
  Duration burst_;
  Time paid_until_;
  std::deque<Subject> order_;
  std::set<Subject> waiting_;
};

}  // namespace oncue
