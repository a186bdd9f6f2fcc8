#pragma once

#include <stdexcept>

#include "core/model/object.hpp"

namespace oncue {

/// A failure while one object was being dealt with.
class Blame : public std::runtime_error {
 public:
  Blame(Subject object, const char* what) : runtime_error(what), culprit(std::move(object)) {}

  Subject culprit;
};

/// Runs `work`, and puts an exception from it down to that object, so that the rest can go on without it.
template <class Work>
decltype(auto) blaming(std::string_view kind, const Key& key, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw Blame({kind, key}, error.what());
  }
}

}  // namespace oncue
