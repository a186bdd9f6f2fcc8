#include "actors/https/files.hpp"

#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <unistd.h>

#include "core/model/bad_input.hpp"

namespace oncue {
namespace {

[[noreturn]] void fail(const std::filesystem::path& file, int error) {
  throw BadInput(file.string() + ": " + std::generic_category().message(error));
}

}  // namespace

std::string read_file(const std::filesystem::path& file) {
  if (std::filesystem::is_directory(file)) fail(file, EISDIR);
  const std::ifstream input(file, std::ios::binary);
  if (!input) fail(file, errno);
  std::ostringstream text;
  text << input.rdbuf();
  return std::move(text).str();
}

void write_private_file(const std::filesystem::path& file, const std::string& text) {
  const auto draft = file.string() + ".new";
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0) fail(file, errno);
  errno = ENOSPC;  // A short write sets none.
  const bool written =
      ::write(descriptor, text.data(), text.size()) == std::ssize(text) && ::fsync(descriptor) == 0;
  const int error = errno;
  ::close(descriptor);
  if (!written) fail(file, error);
  std::filesystem::rename(draft, file);
}

}  // namespace oncue
