#pragma once

#include <string>
#include <vector>

namespace oncue {

struct CheckOptions {
  std::vector<std::string> files;
  std::string configuration;
  std::vector<std::string> job_kinds;
  bool strict = false;
  std::string output;
};

int check_files(const CheckOptions& options);

}  // namespace oncue
