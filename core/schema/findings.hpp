#pragma once

#include <string>
#include <vector>

namespace oncue {

struct Problem {
  std::string field;
  /// What is wrong, and how to mend it.
  std::string message;
};

/// What a look at one document has turned up.
struct Findings {
  std::vector<Problem> errors;
  std::vector<std::string> warnings;
  /// The paths of fields that were dropped because the schema lacks them.
  std::vector<std::string> unknown_fields;

  void refuse(std::string field, std::string message) {
    errors.push_back({std::move(field), std::move(message)});
  }
  void not_acted_on(const std::string& field) {
    warnings.push_back(field + " is accepted, but oncue does not act on it");
  }
};

inline std::string item_path(const std::string& list, std::size_t index) {
  return list + "[" + std::to_string(index) + "]";
}
inline std::string entry_path(const std::string& map, const std::string& key) { return map + "[" + key + "]"; }
inline std::string label_path(const char* name) { return entry_path("metadata.labels", name); }
inline std::string annotation_path(const char* name) { return entry_path("metadata.annotations", name); }

}  // namespace oncue
