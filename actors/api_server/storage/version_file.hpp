#pragma once

#include <filesystem>

#include "core/model/metadata.hpp"

namespace oncue {

/// A file beside the SQLite store that holds the resourceVersion of the last commit, to detect lost writes.
///
/// SQLite takes a damaged frame for the end of its write-ahead log, and a missing log for an empty one, so
/// damage looks like a commit that a crash cut short. This file is written after each commit, so it is ahead of
/// the store only if the store has lost a commit.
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
  /// Removes the file if the write-ahead log has gone, so that a cleanly closed store is a single file.
  ~VersionFile();

  /// The commit is durable already, so this neither waits for the disk nor fails.
  void write(Version version) const;

 private:
  std::filesystem::path store_;
  int descriptor_ = -1;
};

}  // namespace oncue
