#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/schema/json.hpp"

namespace oncue {

/// Every document of a YAML or JSON text, without the empty ones. Scalars mean what they mean to kubectl, which
/// follows YAML 1.1. Throws BadInput, with the line.
std::vector<Json> parse_yaml(const std::string& text);

/// For a text that must hold exactly one.
Json parse_yaml_document(const std::string& text);

std::string to_yaml(const Json& document);

using Lines = std::map<std::string, std::size_t>;

/// Finds the lines of a text's values, for messages. It reads the text only once it is asked.
class YamlSource {
 public:
  explicit YamlSource(std::string text) : text_(std::move(text)) {}

  /// `place` starts with the number of the document, as in "0.spec.podSets[1]". Of one that is absent, it gives
  /// the line of the nearest value above.
  std::size_t line_of(std::string place);

 private:
  std::string text_;
  std::optional<Lines> lines_;
};

}  // namespace oncue
