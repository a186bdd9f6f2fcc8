#pragma once

#include <filesystem>

#include "core/common/time.hpp"

namespace oncue {

/// Saves the origin of `wall_clock` across restarts. Otherwise a jump ahead of the system clock, just before a
/// restart or while the process is down, would end timers early. The file is ignored after a reboot.
class ClockFile {
 public:
  /// Resumes the clock from the file, if there is one.
  explicit ClockFile(std::filesystem::path file);

  /// Writes the file if the clock's origin has changed. After a failure the next call tries again.
  void save();

 private:
  std::filesystem::path file_;
  /// Empty if the kernel does not provide it.
  std::string boot_id_;
  Time saved_;
};

}  // namespace oncue
