#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace oncue {

/// An assertion that stays on in release builds. It throws, so that the actor restarts and reloads its state
/// from the store. Going on with wrong totals could hand out quota twice.
inline void ensure(bool holds, const char* invariant,
                   std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]]
    throw std::logic_error(std::string("broken invariant: ") + invariant + ", in " + where.function_name());
}

}  // namespace oncue
