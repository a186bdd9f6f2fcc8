#pragma once

#include <stdexcept>

namespace oncue {

/// Input that cannot be used. The message is for the person who gave it.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace oncue
