#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/schema/json.hpp"

namespace oncue {

/// Every document of a YAML or JSON text, without the empty ones. Scalars mean what they mean to kubectl, which
/// follows YAML 1.1. Throws BadInput, with the line.
std::vector<Json> parse_yaml(const std::string& text);

/// Throws BadInput unless the text has exactly one document.
Json parse_yaml_document(const std::string& text);

std::string to_yaml(const Json& document);

using Lines = std::map<std::string, std::size_t>;

/// Finds the line number of a value in a YAML text, for error messages. It parses the text on first use.
class YamlSource {
 public:
  explicit YamlSource(std::string text) : text_(std::move(text)) {}

  /// `place` starts with the index of the document, as in "0.spec.podSets[1]". For a missing value, returns the
  /// line of its nearest ancestor.
  std::size_t line_of(std::string place);

 private:
  std::string text_;
  std::optional<Lines> lines_;
};

}  // namespace oncue
