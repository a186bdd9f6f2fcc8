#include "core/common/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace oncue {
namespace {

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const char symbol : name) {
    if (symbol != '_' && symbol != '-' && symbol != ' ')
      letters += static_cast<char>(std::tolower(static_cast<unsigned char>(symbol)));
  }
  return letters;
}

/// Whether at most `slips` letters added, dropped, changed or swapped can turn `left` into `right`.
bool within(std::string_view left, std::string_view right, int slips) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  left.remove_prefix(same);
  right.remove_prefix(same);
  if (left.empty() || right.empty()) return std::ssize(left) + std::ssize(right) <= slips;
  if (slips-- == 0) return false;
  const bool swapped = left.size() > 1 && right.size() > 1 && left[0] == right[1] && left[1] == right[0];
  return within(left.substr(1), right, slips) || within(left, right.substr(1), slips) ||
         within(left.substr(1), right.substr(1), slips) ||
         (swapped && within(left.substr(2), right.substr(2), slips));
}

}  // namespace

std::string_view likely_meant(std::string_view written, const std::vector<std::string_view>& names) {
  const auto letters = letters_of(written);
  const int most_slips = letters.size() < 8 ? 1 : 2;
  for (int slips = 0; slips <= most_slips; ++slips) {
    for (const auto name : names) {
      if (within(letters, letters_of(name), slips)) return name;
    }
  }
  return {};
}

}  // namespace oncue
