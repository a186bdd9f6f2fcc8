#pragma once

#include <cstdint>
#include <filesystem>

namespace oncue {

inline constexpr auto store_name = "store.db";

/// The folder of one control plane, locked for as long as this lives.
class DataFolder {
 public:
  /// Creates the folder if need be, and removes the last run's kubeconfig, so that a script can wait for that
  /// file to know that the API answers. Throws BadInput if another process has the folder.
  DataFolder(const std::filesystem::path& path, const char* option);
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;
  ~DataFolder();

  const std::filesystem::path& path() const { return path_; }
  /// 0 if there was no run before.
  std::uint16_t last_port() const;
  /// Writes the port, and the kubeconfig under a temporary name: the part of publishing that can fail.
  void prepare(const std::string& kubeconfig, std::uint16_t port) const;
  /// Makes the kubeconfig appear, and returns its path.
  std::filesystem::path publish() const;

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace oncue
