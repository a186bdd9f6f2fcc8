#include "core/common/text_encoding.hpp"

#include <algorithm>
#include <span>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

/// Only ICU's Unicode matches count. Its other guesses rest on letter frequencies, and would read English prose
/// with one "é" in UTF-8 as Latin-1. It gives any bytes a confidence of 10 for UTF-16.
const char* encoding_of(std::string bytes) {
  // ICU overlooks a UTF-8 sequence that the end of the text cuts short.
  bytes += "  ";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  std::int32_t count = 0;
  const auto* const* matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const auto* match : std::span(matches, count)) {
    const auto* name = ucsdet_getName(match, &status);
    if (std::string_view(name).starts_with("UTF-") && ucsdet_getConfidence(match, &status) > 10) return name;
  }
  return "windows-1252";
}

}  // namespace

std::string as_utf8(const std::string& bytes) {
  constexpr std::size_t largest = std::size_t{1} << 30U;
  if (bytes.size() >= largest) throw BadInput("it is larger than 1 GiB; split it");
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding_of(bytes), &status));
  // By default ICU would silently replace the bytes that it cannot read.
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status)
      .toUTF8String(text);
  if (status > U_ZERO_ERROR || text.find('\0') != std::string::npos)
    throw BadInput("it is not text; unpack it, or save it as plain text in UTF-8");
  // Concatenated files have a byte order mark at the start of each.
  boost::erase_all(text, "\xEF\xBB\xBF");
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

}  // namespace oncue
