#pragma once

#include <spdlog/logger.h>

namespace oncue {

/// Writes to standard error. Whatever a message holds, it stays on one line.
std::shared_ptr<spdlog::logger> make_logger(bool as_json);

}  // namespace oncue
