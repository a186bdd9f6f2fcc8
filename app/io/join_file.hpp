#pragma once

#include <vector>

#include "net/credentials.hpp"

namespace oncue {

/// All that `oncue join` needs to reach a hub and authenticate to it.
struct JoinFile {
  /// Each as HOST:PORT.
  std::vector<std::string> addresses;
  Credentials credentials;

  /// These throw BadInput, which names the file.
  static JoinFile read(const std::filesystem::path& file);
  void write(const std::filesystem::path& file) const;
};

}  // namespace oncue
