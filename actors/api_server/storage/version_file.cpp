#include "actors/api_server/storage/version_file.hpp"

#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "actors/api_server/storage/checksum.hpp"
#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::size_t version_digits = 20;

/// Always of one length, and within one sector, so that it is overwritten whole or not at all.
std::string version_line(Version version) {
  const auto digits = fmt::format("{:0{}}", static_cast<std::uint64_t>(version), version_digits);
  return fmt::format("{} {:016x}\n", digits, checksum_of({digits}));
}

bool write_version_line(int descriptor, Version version) {
  const auto line = version_line(version);
  return ::pwrite(descriptor, line.data(), line.size(), 0) == std::ssize(line);
}

}  // namespace

Version VersionFile::read(const std::filesystem::path& store) {
  const auto file = beside(store);
  // Retry, because `oncue backup` may read the file just as the server overwrites it.
  for (int tries = 0; tries < 5; ++tries) {
    std::ifstream input(file, std::ios::binary);
    if (!input && errno == ENOENT) return {};
    if (!input) throw BadInput(fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
    const std::string line(std::istreambuf_iterator<char>(input), {});
    const Version version{parse_integer<std::uint64_t>(line.substr(0, version_digits)).value_or(0)};
    if (line == version_line(version)) return version;
  }
  throw BadInput(fmt::format(
      "{}: the file is damaged, so it cannot show that the store has every write; start from a backup, or "
      "delete this file to go on with what the store has",
      file.string()));
}

VersionFile::VersionFile(const std::filesystem::path& store, Version version) : store_(store) {
  const auto file = beside(store);
  const auto draft = file.string() + ".new";
  descriptor_ = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor_ >= 0 && write_version_line(descriptor_, version) && ::fsync(descriptor_) == 0 &&
      ::rename(draft.c_str(), file.c_str()) == 0)
    return;
  const int error = errno;
  if (descriptor_ >= 0) ::close(descriptor_);
  ::unlink(draft.c_str());
  throw BadInput(fmt::format("{}: {}{}", file.string(), std::generic_category().message(error),
                             error == ENOSPC ? "; make room on its disk" : ""));
}

VersionFile::~VersionFile() {
  ::close(descriptor_);
  std::error_code error;
  if (!std::filesystem::exists(store_.string() + "-wal", error) && !error)
    std::filesystem::remove(beside(store_), error);
}

void VersionFile::write(Version version) const {
  // Starting the write-out keeps the file close behind the log, should the power fail.
  if (write_version_line(descriptor_, version)) ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

}  // namespace oncue
