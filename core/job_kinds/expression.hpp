#pragma once

#include <functional>

#include "core/schema/json.hpp"

namespace oncue {

/// Where an expression's paths begin.
struct Scope {
  /// For a path that begins with `job.`: the whole job.
  const Json& job;
  /// For a path without a prefix: the job, or the part of it that contains the pod set.
  const Json& part = job;
  /// `[@]` picks the item of a list that has this name.
  std::string pod_set;
  /// For a path that begins with `old.`: the job before an edit.
  const Json* old = nullptr;
};

/// An expression in a JobKind, such as `status.active > 0`. docs/job-kinds.md describes the language.
/// Evaluation cannot fail: a value that is missing, or of the wrong type, is null.
class Expression {
 public:
  /// Always null.
  Expression() = default;
  /// Throws BadInput.
  explicit Expression(std::string_view text);

  explicit operator bool() const { return static_cast<bool>(evaluate_); }
  Json value(const Scope& scope) const { return evaluate_ ? evaluate_(scope) : Json(); }
  /// False for null, false, 0 and empty values.
  bool holds(const Scope& scope) const;
  /// Clamped to 32 bits.
  std::int32_t number(const Scope& scope) const;
  std::string text(const Scope& scope) const { return text_of(value(scope)); }

 private:
  std::function<Json(const Scope&)> evaluate_;
};

/// Returns `pattern`, with each string of the form "=EXPRESSION" replaced by its value. Throws BadInput.
Json filled_in(const Json& pattern, const Scope& scope);

}  // namespace oncue
