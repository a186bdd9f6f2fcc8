#include "core/schema/request_target.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const auto digits = text.substr(at + 1, 2);
    unsigned char code = 0;
    if (digits.size() != 2 || std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end()) {
      throw BadInput("the URL has a % that two hexadecimal digits do not follow");
    }
    plain += static_cast<char>(code);
    at += 2;
  }
  return plain;
}

}  // namespace

RequestTarget RequestTarget::parse(std::string_view text) {
  const auto path = text.substr(0, text.find('?'));
  RequestTarget target;
  for (const auto step : split(path, '/')) target.steps.push_back(unescaped(step));
  for (const auto pair : split(text.substr(std::min(path.size() + 1, text.size())), '&')) {
    const auto name = pair.substr(0, pair.find('='));
    target.query[unescaped(name)] = unescaped(pair.substr(std::min(name.size() + 1, pair.size())));
  }
  return target;
}

std::string RequestTarget::parameter(const std::string& name) const { return value_of(query, name); }

bool RequestTarget::flag(const std::string& name) const {
  return contains(std::array{"true", "True", "1"}, parameter(name));
}

std::optional<std::uint64_t> RequestTarget::number(const std::string& name) const {
  const auto text = parameter(name);
  const auto value = parse_integer<std::uint64_t>(text);
  if (!value && !text.empty()) throw BadInput(fmt::format("{} must be a whole number, not \"{}\"", name, text));
  return value == 0U ? std::nullopt : value;
}

}  // namespace oncue
