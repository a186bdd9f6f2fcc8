#include "core/common/text_encoding.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <iconv.h>

#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

/// Empty if the bytes are not of that encoding.
std::optional<std::string> converted(std::string bytes, const char* encoding) {
  const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", encoding), iconv_close);
  std::string text(bytes.size() * 3, '\0');
  auto* input = bytes.data();
  auto* output = text.data();
  auto unread = bytes.size();
  auto room = text.size();
  iconv(converter.get(), &input, &unread, &output, &room);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

std::string as_utf8(const std::string& bytes) {
  std::optional<std::string> text;
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0')) {
    text = converted(bytes, "UTF-16LE");
  } else if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) {
    text = converted(bytes, "UTF-16BE");
  } else if (text = converted(bytes, "UTF-8"); !text) {
    text = converted(bytes, "WINDOWS-1252");
  }
  if (!text || text->find('\0') != std::string::npos)
    throw BadInput("it is not text; unpack it, or save it as plain text in UTF-8");
  // Files that were joined have a mark at the start of each.
  boost::erase_all(*text, "\xEF\xBB\xBF");
  boost::replace_all(*text, "\r\n", "\n");
  std::ranges::replace(*text, '\r', '\n');
  return std::move(*text);
}

}  // namespace oncue
