#pragma once

#include <filesystem>

#include "core/model/metadata.hpp"

namespace oncue {

/// A file beside a store that has a log, with the version of the last commit.
///
/// SQLite takes a damaged frame for the end of its log, and a missing log for an empty one. This file tells
/// that from a commit which a crash cut short: it is written after each commit, so it is never ahead of a store
/// that is whole.
class VersionFile {
 public:
  static std::filesystem::path beside(std::filesystem::path store) {
    return store.replace_extension("version");
  }
  /// Zero if there is no such file. Throws BadInput if it is damaged.
  static Version read(const std::filesystem::path& store);

  /// Makes the file anew. Throws BadInput.
  VersionFile(const std::filesystem::path& store, Version version);
  VersionFile(const VersionFile&) = delete;
  VersionFile& operator=(const VersionFile&) = delete;
  /// Removes the file if the log has gone, so that a store which was closed is one file.
  ~VersionFile();

  /// The commit is durable already, so this neither waits for the disk nor fails.
  void write(Version version) const;

 private:
  std::filesystem::path store_;
  int descriptor_ = -1;
};

}  // namespace oncue
