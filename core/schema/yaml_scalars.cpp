#include "core/schema/yaml_scalars.hpp"

#include <array>
#include <cmath>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

std::optional<std::int64_t> as_integer(std::string text) {
  const auto first = text.find_first_not_of("+-");
  int base = 0;
  if (first < 2 && text[first] == '0' && text.size() > first + 2 && std::isdigit(text[first + 2] & 0x7F)) {
    const auto mark = std::tolower(text[first + 1] & 0x7F);
    if (mark == 'b') base = 2;
    if (mark == 'o') base = 8;
    if (base != 0) text.erase(first, 2);
  }
  char* end = nullptr;
  errno = 0;
  const auto integer = std::strtoll(text.c_str(), &end, base);
  return errno == 0 && end == text.data() + text.size() ? std::optional(integer) : std::nullopt;
}

std::optional<Json> as_number(std::string text) {
  if (text.empty() || !contains(std::string_view("+-.0123456789"), text.front())) return std::nullopt;
  if (text.front() != '.') std::erase(text, '_');
  if (const auto integer = as_integer(text)) return *integer;
  if (text.find_first_not_of("+-.0123456789eE") != std::string::npos) return std::nullopt;
  char* end = nullptr;
  const double real = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(real)) return std::nullopt;
  return plain_number(real);
}

}  // namespace

Json plain_number(double real) {
  const bool whole = std::abs(real) < 1e18 && real == std::floor(real);
  return whole ? Json(static_cast<std::int64_t>(real)) : Json(real);
}

Json yaml_scalar(const std::string& text, const std::string& tag) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";
  const auto type = tag.starts_with(standard) ? tag.substr(standard.size()) : "";
  if (type == "binary") {
    auto encoded = text;
    std::erase(encoded, '\n');
    if (auto decoded = from_base64(encoded)) return std::move(*decoded);
    throw BadInput("!!binary must be given base64");
  }
  if (type == "null") return nullptr;
  if (tag != "?" && type != "int" && type != "float" && type != "bool") return text;
  if (contains(std::array{"true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"}, text))
    return true;
  if (contains(std::array{"false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF"}, text))
    return false;
  return as_number(text).value_or(Json(text));
}

}  // namespace oncue
