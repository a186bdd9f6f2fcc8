#include "app/io/data_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/common/lookup.hpp"
#include "core/schema/json.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

constexpr auto kubeconfig_draft = "kubeconfig.next";

}  // namespace

DataFolder::DataFolder(const std::filesystem::path& path, const char* option)
    : path_(std::filesystem::absolute(path).lexically_normal()) {
  // Jobs can hold secrets, so the store is for the owner alone too.
  umask(S_IRWXG | S_IRWXO);
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (!error) lock_ = ::open((path_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock_ < 0) {
    if (!error) error.assign(errno, std::generic_category());
    throw BadInput(
        fmt::format("{} {}: {}; name a folder that you can write to", option, path.string(), error.message()));
  }
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0) {
    ::close(lock_);
    throw BadInput(fmt::format("{} {}: another oncue is using this folder; stop it, or name another", option,
                               path.string()));
  }
  std::filesystem::remove(path_ / "kubeconfig");
}

DataFolder::~DataFolder() {
  ::unlink((path_ / kubeconfig_draft).c_str());
  ::close(lock_);
}

std::uint16_t DataFolder::last_port() const {
  if (!std::filesystem::exists(path_ / "port")) return 0;
  return parse_integer<std::uint16_t>(read_file(path_ / "port")).value_or(0);
}

void DataFolder::prepare(const std::string& kubeconfig, std::uint16_t port) const {
  write_private_file(path_ / kubeconfig_draft, kubeconfig);
  write_private_file(path_ / "port", std::to_string(port));
}

std::filesystem::path DataFolder::publish() const {
  std::filesystem::rename(path_ / kubeconfig_draft, path_ / "kubeconfig");
  return path_ / "kubeconfig";
}

}  // namespace oncue
