#include "core/traces/cells.hpp"

#include <regex>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <csv.h>
#include <fmt/core.h>
#include <iconv.h>

#include "core/model/bad_input.hpp"
#include "core/model/lookup.hpp"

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

struct Rows {
  Row open;
  std::vector<Row> ended;
};

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number >= 0 && number < 1e11 ? std::optional(number)
                                                                                   : std::nullopt;
}

Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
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
    throw BadInput("it is not text; unpack it, or save it as CSV in UTF-8");
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  boost::replace_all(*text, "\r\n", "\n");
  std::ranges::replace(*text, '\r', '\n');
  return std::move(*text);
}

void for_each_row(std::string_view text, char separator, bool has_quotes, std::size_t first_line,
                  const std::function<void(const Row&, std::size_t)>& take) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  if (!has_quotes) csv_set_quote(&parser, 0);
  const auto on_cell = [](void* cell, std::size_t size, void* rows) {
    static_cast<Rows*>(rows)->open.push_back(
        boost::trim_copy(size == 0 ? std::string() : std::string(static_cast<char*>(cell), size)));
  };
  const auto on_row = [](int /*ending*/, void* state) {
    auto& rows = *static_cast<Rows*>(state);
    rows.ended.push_back(std::exchange(rows.open, {}));
  };
  Rows rows;
  std::optional<std::size_t> began;
  const auto hand_over = [&] {
    for (const auto& row : std::exchange(rows.ended, {})) {
      const auto line = *std::exchange(began, std::nullopt);
      if (!std::ranges::all_of(row, &std::string::empty)) take(row, line);
    }
  };
  for (auto number = first_line; !text.empty(); ++number) {
    const auto line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (!began && line.find_first_not_of(" \n") != std::string_view::npos) began = number;
    if (csv_parse(&parser, line.data(), line.size(), on_cell, on_row, &rows) != line.size())
      throw BadInput(fmt::format(
          "line {}: a quote is out of place; quote the whole cell, and double the quotes in it", number));
    hand_over();
  }
  if (csv_fini(&parser, on_cell, on_row, &rows) != 0)
    throw BadInput(fmt::format("line {}: a quote is never closed", *began));
  hand_over();
}

std::optional<Duration> parse_span(std::string_view text) {
  if (const auto seconds = parse_number(text)) return from_seconds(*seconds);
  std::string rest(text);
  std::erase(rest, ' ');
  Duration total{};
  const auto day_mark = rest.find_first_of("-d");
  if (day_mark != std::string::npos) {
    const auto days = parse_number(rest.substr(0, day_mark));
    if (!days || *days > 1e5) return std::nullopt;
    total = from_seconds(*days * 86'400);
    if (rest.back() == 'd' && day_mark + 1 == rest.size()) return total;
    rest.erase(0, day_mark + 1);
  }
  if (std::ranges::count(rest, ':') == 2) {
    rest.replace(rest.find(':'), 1, "h");
    rest.replace(rest.find(':'), 1, "m");
    rest += 's';
  }
  const auto span = parse_duration(rest);
  return span ? std::optional(total + *span) : std::nullopt;
}

std::optional<Time> parse_date(std::string_view text) {
  if (const auto exact =
          text.find('.') == std::string_view::npos ? parse_time(std::string(text) + "Z") : std::nullopt)
    return exact;
  static const std::regex shape(
      R"((\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T -]+(\d\d?):(\d\d)(?::(\d\d)(\.\d{1,9})?)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)");
  std::match_results<std::string_view::const_iterator> parts;
  if (text.size() > 40 || !std::regex_match(text.begin(), text.end(), parts, shape)) return std::nullopt;
  const auto time = parse_time(fmt::format("{}-{:0>2}-{:0>2}T{:0>2}:{:0>2}:{:0>2}{}:{:0>2}", parts.str(1),
                                           parts.str(2), parts.str(3), parts.str(4), parts.str(5), parts.str(6),
                                           parts[8].matched ? parts.str(8) : "+00", parts.str(9)));
  return time ? std::optional(*time + from_seconds(parse_number("0" + parts.str(7)).value_or(0)))
              : std::nullopt;
}

}  // namespace oncue
