#pragma once

#include <array>
#include <list>
#include <memory>
#include <mutex>

namespace oncue {

/// A server's open connections. At the limit a new one takes the place of one that does nothing, so that nobody
/// is locked out by those who only hold connections open. It may be used on any thread.
template <class Connection>
class ConnectionLimiter {
 public:
  enum class State { Stranger, Idle, Busy, Closed };

  /// A connection's place, which it holds for as long as it lives.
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

    /// It stays closed once it is, and a stranger until it has been busy.
    void become(State state) {
      const std::scoped_lock lock(limiter_.mutex_);
      if (state_ == State::Closed || (state_ == State::Stranger && state == State::Idle)) return;
      limiter_.in(state).splice(limiter_.in(state).end(), limiter_.in(state_), entry_);
      state_ = state;
    }

   private:
    ConnectionLimiter& limiter_;
    State state_ = State::Stranger;
    typename std::list<std::weak_ptr<Connection>>::iterator entry_;
  };

  explicit ConnectionLimiter(std::size_t limit) : limit_(limit) {}

  /// The connection to close, if there is one too many: the oldest stranger, or else the one idle for longest.
  /// A few strangers are spared, because every client is one at first.
  std::shared_ptr<Connection> surplus() {
    constexpr std::size_t spared = 100;
    const std::scoped_lock lock(mutex_);
    const auto& strangers = in(State::Stranger);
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
