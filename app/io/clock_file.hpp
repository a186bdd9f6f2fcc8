#pragma once

#include <filesystem>

#include "core/common/time.hpp"

namespace oncue {

/// Carries the process's clock across a restart, so that a jump ahead of the wall clock, just before it or
/// while the process is down, ends no timer early. The file counts only until the machine is booted again.
class ClockFile {
 public:
  /// Resumes the clock from the file, if there is one.
  explicit ClockFile(std::filesystem::path file);

  /// Writes the file if the clock has moved. A failure is left to the next call.
  void save();

 private:
  std::filesystem::path file_;
  /// Empty if the system does not tell.
  std::string boot_id_;
  Time saved_;
};

}  // namespace oncue
