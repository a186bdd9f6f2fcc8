#pragma once

#include <csignal>

#include <spdlog/logger.h>

#include "core/schema/configuration_file.hpp"

// What the long-running commands have in common.
namespace oncue {

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  /// Reads the value of `option`. Throws BadInput.
  static Address parse(const char* option, const std::string& text);
  bool is_wildcard() const { return host == "0.0.0.0" || host == "::"; }
  /// For a wildcard, that of loopback.
  std::string url() const;
};

/// The defaults, if `file` is empty. It logs the warnings. Throws BadInput, which names the file.
ConfigurationFile read_configuration(const std::string& file, spdlog::logger& log);

/// Must be made before any thread starts, so that all of them leave the signals to it.
class StopSignals {
 public:
  StopSignals();
  /// True once the program is to stop. Throws, with `failure`, once `fail` has been called.
  bool wait(std::optional<Duration> limit, const char* failure) const;
  /// May be called on any thread.
  static void fail();

 private:
  sigset_t signals_{};
};

std::uint64_t random_seed();

}  // namespace oncue
