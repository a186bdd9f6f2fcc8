#pragma once

#include <array>
#include <list>
#include <memory>
#include <mutex>

namespace oncue {

/// Limits a server's open connections. At the limit a new connection evicts an inactive one, so that clients
/// which only hold connections open cannot lock others out. It may be used on any thread.
template <class Connection>
class ConnectionLimiter {
 public:
  /// A `Unauthenticated` has yet to send an authorised request.
  enum class State { Unauthenticated, Idle, Busy, Closed };

  /// Counts a connection towards the limit for as long as this object lives.
  class Registration {
   public:
    Registration(ConnectionLimiter& limiter, std::weak_ptr<Connection> connection) : limiter_(limiter) {
      const std::scoped_lock lock(limiter_.mutex_);
      entry_ = limiter_.in(state_).insert(limiter_.in(state_).end(), std::move(connection));
    }
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration() {
      const std::scoped_lock lock(limiter_.mutex_);
      limiter_.in(state_).erase(entry_);
    }

    /// `Closed` is final, and a `Unauthenticated` cannot become `Idle` without having been `Busy`.
    void become(State state) {
      const std::scoped_lock lock(limiter_.mutex_);
      if (state_ == State::Closed || (state_ == State::Unauthenticated && state == State::Idle)) return;
      limiter_.in(state).splice(limiter_.in(state).end(), limiter_.in(state_), entry_);
      state_ = state;
    }

   private:
    ConnectionLimiter& limiter_;
    State state_ = State::Unauthenticated;
    typename std::list<std::weak_ptr<Connection>>::iterator entry_;
  };

  explicit ConnectionLimiter(std::size_t limit) : limit_(limit) {}

  /// The connection to close if the limit is exceeded: the oldest stranger, or else the one idle for longest.
  /// While there are few strangers an idle one goes first, because every new client starts as a stranger.
  std::shared_ptr<Connection> surplus() {
    constexpr std::size_t spared = 100;
    const std::scoped_lock lock(mutex_);
    const auto& strangers = in(State::Unauthenticated);
    const auto& idle = in(State::Idle);
    if (strangers.size() + idle.size() + in(State::Busy).size() <= limit_) return nullptr;
    const auto& victims = strangers.size() > spared || idle.empty() ? strangers : idle;
    return victims.empty() ? nullptr : victims.front().lock();
  }

 private:
  std::list<std::weak_ptr<Connection>>& in(State state) { return lists_.at(static_cast<std::size_t>(state)); }

  std::size_t limit_;
  std::mutex mutex_;
  std::array<std::list<std::weak_ptr<Connection>>, 4> lists_;
};

}  // namespace oncue
