#include "core/schema/yaml.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "core/model/lookup.hpp"

namespace oncue {
namespace {

std::optional<Json> as_number(std::string text) {
  if (text.empty() || std::string_view("+-.0123456789").find(text.front()) == std::string_view::npos)
    return std::nullopt;
  std::erase(text, '_');
  char* end = nullptr;
  errno = 0;
  const auto integer = std::strtoll(text.c_str(), &end, 0);
  if (errno == 0 && *end == '\0') return integer;
  if (text.find_first_not_of("+-.0123456789eE") != std::string::npos) return std::nullopt;
  const double real = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(real)) return std::nullopt;
  const bool whole = std::abs(real) < 1e18 && real == std::floor(real);
  return whole ? Json(static_cast<std::int64_t>(real)) : Json(real);
}

Json plain_scalar(const std::string& text) {
  if (contains(std::array{"true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"}, text))
    return true;
  if (contains(std::array{"false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF"}, text))
    return false;
  return as_number(text).value_or(Json(text));
}

class Converter {
 public:
  /// Aliases can make a small text stand for a huge document.
  explicit Converter(std::size_t text_size) : values_left_(100'000 + 10 * text_size) {}

  Json convert(const YAML::Node& node, int depth) {
    if (depth > deepest_nesting) fail(node, fmt::format("it nests more than {} levels deep", deepest_nesting));
    if (values_left_-- == 0) fail(node, "its aliases expand to too many values");
    if (node.IsScalar()) {
      const bool quoted = node.Tag() == "!" || node.Tag() == "tag:yaml.org,2002:str";
      return quoted ? Json(node.Scalar()) : plain_scalar(node.Scalar());
    }
    if (node.IsMap()) return convert_map(node, depth);
    if (!node.IsSequence()) return nullptr;
    auto items = Json::array();
    for (const auto& item : node) items.push_back(convert(item, depth + 1));
    return items;
  }

 private:
  [[noreturn]] static void fail(const YAML::Node& node, const std::string& why) {
    throw BadInput(fmt::format("line {}: {}", node.Mark().line + 1, why));
  }

  Json convert_map(const YAML::Node& node, int depth) {
    auto own = Json::object();
    auto merged = Json::array();
    for (const auto& entry : node) {
      if (!entry.first.IsScalar()) fail(entry.first, "a key must be text; quote it");
      const auto& name = entry.first.Scalar();
      auto value = convert(entry.second, depth + 1);
      if (name == "<<") {
        for (auto& source : value.is_array() ? std::move(value) : Json::array({std::move(value)})) {
          if (!source.is_object()) fail(entry.first, "<< must be given a map, or a list of maps");
          merged.push_back(std::move(source));
        }
      } else if (!own.emplace(name, std::move(value)).second) {
        fail(entry.first, fmt::format("the key \"{}\" appears twice; remove one", name));
      }
    }
    for (const auto& source : merged) own.insert(source.begin(), source.end());
    return own;
  }

  std::size_t values_left_;
};

void emit(YAML::Emitter& out, const Json& value) {
  if (value.is_object()) {
    out << (value.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [name, each] : value.items()) {
      out << YAML::Key << name << YAML::Value;
      emit(out, each);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << (value.empty() || value.front().is_primitive() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const auto& each : value) emit(out, each);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    // Always quoted, so that no text can be taken for a number or a boolean.
    out << YAML::DoubleQuoted << text_of(value);
  } else {
    out << value.dump();
  }
}

}  // namespace

std::string to_yaml(const Json& document) {
  YAML::Emitter out;
  emit(out, document);
  return out.c_str();
}

std::vector<Json> parse_yaml(const std::string& text) {
  if (const auto start = text.find_first_not_of(" \t\r\n");
      start != std::string::npos && text[start] == '{' && Json::accept(text)) {
    return std::vector<Json>(1, parse_json(text));
  }
  std::vector<Json> documents;
  try {
    Converter converter(text.size());
    for (const auto& node : YAML::LoadAll(text)) {
      if (!node.IsNull()) documents.push_back(converter.convert(node, 0));
    }
  } catch (const YAML::Exception& error) {
    throw BadInput(fmt::format("line {}: {}", error.mark.line + 1, error.msg));
  }
  return documents;
}

Json parse_yaml_document(const std::string& text) {
  auto documents = parse_yaml(text);
  if (documents.size() != 1)
    throw BadInput(fmt::format("expected one document, but found {}", documents.size()));
  return std::move(documents.front());
}

}  // namespace oncue
