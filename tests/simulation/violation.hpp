#pragma once

#include <stdexcept>

#include "core/model/metadata.hpp"

namespace oncue::test {

/// An invariant that does not hold.
class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const Metadata& subject, const char* otherwise) {
  if (!holds) throw Violation(subject.name + ": " + otherwise);
}

}  // namespace oncue::test
