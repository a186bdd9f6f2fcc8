#include "core/common/text_encoding.hpp"

#include <gmock/gmock.h>

#include "core/common/bad_input.hpp"

namespace oncue::test {
namespace {

std::string utf16(const std::string& latin1, bool big_endian) {
  std::string bytes;
  for (const char symbol : latin1)
    bytes.append(big_endian ? std::string{'\0', symbol} : std::string{symbol, '\0'});
  return bytes;
}

TEST(TextEncoding, EveryDocumentedFormGivesTheSameText) {
  std::string numbers;
  for (int row = 0; row < 400; ++row) numbers += "j" + std::to_string(row) + ";q;1;5\n";
  // A guess by letter frequencies takes each of these for another encoding.
  for (const std::string& before :
       {std::string("a: "), numbers,
        std::string("# This is the queue of the research team, and the jobs in it are those of Jos")}) {
    for (const std::string after : {"", "\n"}) {
      const auto text = std::string(before).append("é").append(after);
      const auto latin1 = std::string(before).append("\xE9").append(after);
      for (const auto& bytes : {text, "\xEF\xBB\xBF" + text, latin1, utf16(latin1, false), utf16(latin1, true),
                                "\xFF\xFE" + utf16(latin1, false), "\xFE\xFF" + utf16(latin1, true)})
        EXPECT_EQ(as_utf8(bytes), text);
    }
  }
  EXPECT_EQ(as_utf8("\x93x\x94 \x80\r\ny\r"), "“x” €\ny\n");
  EXPECT_EQ(as_utf8("a"), "a");
  EXPECT_EQ(as_utf8(""), "");
}

TEST(TextEncoding, RefusesWhatIsNoText) {
  EXPECT_THROW(as_utf8("éééééééééééé: Jos\xE9\n"), BadInput) << "UTF-8 with a stray byte";
  EXPECT_THROW(as_utf8(utf16("name: a", false) + "x"), BadInput) << "it is cut short";
  EXPECT_THROW(as_utf8(std::string("\x1F\x8B\x08\0\0\0\0\0\0\x03\xAB\xCD", 12)), BadInput);
}

}  // namespace
}  // namespace oncue::test
