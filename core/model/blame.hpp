#pragma once

#include <stdexcept>

#include "core/model/object.hpp"

namespace oncue {

/// An exception that names the object which was being handled when it was thrown.
class Blame : public std::runtime_error {
 public:
  Blame(Subject object, const char* what) : runtime_error(what), culprit(std::move(object)) {}

  Subject culprit;
};

/// Runs `work`, and rethrows an exception as a `Blame` for this object. If it keeps failing, the object can
/// then be skipped, so that it does not stop all the others.
template <class Work>
decltype(auto) blaming(std::string_view kind, const Key& key, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw Blame({kind, key}, error.what());
  }
}

}  // namespace oncue
