#pragma once

#include <optional>

#include "core/validation/ignored_settings.hpp"

namespace oncue {

/// Nothing if oncue behaves as Kueue does with that gate so set.
std::optional<IgnoredSetting> ignored_gate(const std::string& name, bool enabled);

}  // namespace oncue
