#include "app/io/clock_file.hpp"

#include <fstream>

#include <fmt/core.h>

#include "actors/runtime/wall_clock.hpp"
#include "net/files.hpp"

namespace oncue {

ClockFile::ClockFile(std::filesystem::path file) : file_(std::move(file)) {
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot_id_;
  std::string boot;
  std::int64_t origin = 0;
  if (std::ifstream(file_) >> boot >> origin && boot == boot_id_) resume_wall_clock(Time(Duration(origin)));
}

void ClockFile::save() try {
  const auto origin = wall_clock_origin();
  if (origin == saved_) return;
  write_private_file(file_, fmt::format("{} {}\n", boot_id_, origin.time_since_epoch().count()));
  saved_ = origin;
} catch (const std::runtime_error&) {
  saved_ = {};
}

}  // namespace oncue
