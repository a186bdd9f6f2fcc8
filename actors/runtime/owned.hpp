#pragma once

#include <caf/send.hpp>

namespace oncue {

/// Ends an actor when it goes out of scope. An actor holds its own handle, and so would never end by itself.
template <class Interface>
class Owned {
 public:
  explicit Owned(Interface handle) : handle_(std::move(handle)) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { caf::anon_send_exit(handle_, caf::exit_reason::user_shutdown); }

  const Interface& operator*() const { return handle_; }

 private:
  Interface handle_;
};

}  // namespace oncue
