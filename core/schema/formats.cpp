#include "core/schema/formats.hpp"

#include <algorithm>

namespace oncue {
namespace {

bool lower_or_digit(char symbol) {
  return (symbol >= 'a' && symbol <= 'z') || (symbol >= '0' && symbol <= '9');
}
bool letter_or_digit(char symbol) { return lower_or_digit(symbol) || (symbol >= 'A' && symbol <= 'Z'); }

bool is_word(std::string_view text, bool (*plain)(char), std::string_view inner_marks) {
  return !text.empty() && plain(text.front()) && plain(text.back()) &&
         std::ranges::all_of(text, [&](char symbol) {
           return plain(symbol) || inner_marks.find(symbol) != std::string_view::npos;
         });
}

bool is_subdomain(std::string_view text) {
  const auto dot = text.find('.');
  return text.size() <= 253 && is_word(text.substr(0, dot), lower_or_digit, "-") &&
         (dot == std::string_view::npos || is_subdomain(text.substr(dot + 1)));
}

bool is_plain_name(std::string_view text) { return text.size() <= 63 && is_word(text, letter_or_digit, "-_."); }

bool is_qualified_name(std::string_view text) {
  const auto slash = text.find('/');
  return is_plain_name(text.substr(slash + 1)) &&
         (slash == std::string_view::npos || is_subdomain(text.substr(0, slash)));
}

}  // namespace

std::optional<std::string_view> format_problem(std::string_view format, std::string_view text) {
  if (format == "label" && (text.size() > 63 || !is_word(text, lower_or_digit, "-"))) {
    return "must be at most 63 lower-case letters, digits or '-', and begin and end with a letter or digit";
  }
  if (format == "subdomain" && !is_subdomain(text)) {
    return "must be at most 253 lower-case letters, digits, '-' or '.', and begin and end with a letter or "
           "digit";
  }
  if (format == "qualifiedName" && !is_qualified_name(text)) {
    return "must be at most 63 letters, digits, '-', '_' or '.', after an optional domain and '/', as in "
           "example.com/gpu";
  }
  if (format == "labelValue" && !text.empty() && !is_plain_name(text)) {
    return "must be at most 63 letters, digits, '-', '_' or '.', and begin and end with a letter or digit";
  }
  return std::nullopt;
}

}  // namespace oncue
