#include "net/files.hpp"

#include <array>
#include <memory>

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "core/common/bad_input.hpp"
#include "core/common/text_encoding.hpp"

namespace oncue {
namespace {

constexpr std::size_t largest_file = std::size_t{512} << 20U;

[[noreturn]] void fail(const std::filesystem::path& file, int error) {
  throw BadInput(file.string() + ": " + std::generic_category().message(error));
}

}  // namespace

std::string read_file(const std::filesystem::path& file) {
  if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) fail(file, EISDIR);
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> input(gzopen(file.c_str(), "rbe"), gzclose);
  if (!input) fail(file, errno);
  std::string text;
  std::array<char, std::size_t{1} << 16U> piece{};
  while (const auto size = gzfread(piece.data(), 1, piece.size(), input.get())) {
    if (text.size() >= largest_file) throw BadInput(file.string() + ": it is larger than 512 MiB; split it");
    text.append(piece.data(), size);
  }
  int error = Z_OK;
  gzerror(input.get(), &error);
  if (error == Z_ERRNO) fail(file, errno);
  if (error != Z_OK)
    throw BadInput(file.string() + ": it is a gzip file that is damaged or cut short; get it again");
  return text;
}

std::string read_text(const std::filesystem::path& file) {
  const auto bytes = read_file(file == "-" ? "/dev/stdin" : file);
  try {
    return as_utf8(bytes);
  } catch (const BadInput& error) {
    throw BadInput(file.string() + ": " + error.what());
  }
}

void write_private_file(const std::filesystem::path& file, const std::string& text) {
  const auto draft = file.string() + ".new";
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0) fail(file, errno);
  errno = ENOSPC;  // A short write does not set errno.
  const bool written =
      ::write(descriptor, text.data(), text.size()) == std::ssize(text) && ::fsync(descriptor) == 0;
  const int error = errno;
  ::close(descriptor);
  if (!written) fail(file, error);
  std::filesystem::rename(draft, file);
}

}  // namespace oncue
