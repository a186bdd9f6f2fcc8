#pragma once

#include <functional>

#include "core/schema/json.hpp"

namespace oncue {

/// Where an expression's paths begin.
struct Scope {
  /// `job.`
  const Json& job;
  /// A path without a prefix: the job, or the part of it that a pod set is in.
  const Json& part = job;
  /// `[@]` picks the item of a list that has this name.
  std::string pod_set;
  /// `old.`, the job before an edit.
  const Json* old = nullptr;
};

/// A small formula over a document. docs/job-kinds.md has the language. It cannot fail: what is missing, or of
/// the wrong type, is null.
class Expression {
 public:
  /// Always null.
  Expression() = default;
  /// Throws BadInput.
  explicit Expression(std::string_view text);

  explicit operator bool() const { return static_cast<bool>(evaluate_); }
  Json value(const Scope& scope) const { return evaluate_ ? evaluate_(scope) : Json(); }
  /// False for null, false, 0 and what is empty.
  bool holds(const Scope& scope) const;
  /// Within what 32 bits hold.
  std::int32_t number(const Scope& scope) const;
  std::string text(const Scope& scope) const { return text_of(value(scope)); }

 private:
  std::function<Json(const Scope&)> evaluate_;
};

/// `pattern`, with each text that begins with "=" replaced by the value of the rest. Throws BadInput.
Json filled_in(const Json& pattern, const Scope& scope);

}  // namespace oncue
