#pragma once

#include <string>

namespace oncue {

struct BackupOptions {
  std::string data;
  std::string target;
};

int back_up(const BackupOptions& options);

}  // namespace oncue
