#include "core/simulation/traces/cells.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include <boost/algorithm/string/trim.hpp>
#include <csv.h>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

struct Rows {
  Row open;
  std::vector<Row> ended;
};

}  // namespace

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

}  // namespace oncue
