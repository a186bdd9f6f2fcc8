#pragma once

#include <string>
#include <vector>

namespace oncue {

struct Problem {
  std::string field;
  /// What is wrong, and how to mend it.
  std::string message;
};

/// A field that the schema lacks.
struct UnknownField {
  std::string path;
  /// The field that was probably meant. May be empty.
  std::string meant;

  std::string advice() const {
    return meant.empty() ? "check its spelling" : "did you mean \"" + meant + "\"?";
  }
  std::string text() const { return "unknown field \"" + path + "\"" + (meant.empty() ? "" : "; " + advice()); }
};

/// The errors and warnings from validating one document.
struct Findings {
  std::vector<Problem> errors;
  std::vector<std::string> warnings;
  std::vector<UnknownField> unknown_fields;

  void refuse(std::string field, std::string message) {
    errors.push_back({std::move(field), std::move(message)});
  }
  /// Turns the unknown fields into errors. They go first, because a misspelt field is often also reported as
  /// missing.
  void refuse_unknown_fields() {
    std::vector<Problem> all;
    all.reserve(unknown_fields.size() + errors.size());
    for (const auto& field : unknown_fields) all.push_back({field.path, "unknown field; " + field.advice()});
    all.insert(all.end(), errors.begin(), errors.end());
    errors = std::move(all);
    unknown_fields.clear();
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
