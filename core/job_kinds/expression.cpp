#include "core/job_kinds/expression.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

using Formula = std::function<Json(const Scope&)>;
using Operation = Json (*)(const Json&, const Json&);

/// Bounds the recursion depth of parsing and of evaluation.
constexpr std::size_t longest_expression = 1000;

bool is_true(const Json& value) {
  if (value.is_number()) return value != 0;
  if (value.is_string()) return !text_of(value).empty();
  return value.is_boolean() ? value.get<bool>() : !value.empty();
}

std::int64_t whole(const Json& value) {
  if (value == true) return 1;
  return value.is_number()
             ? static_cast<std::int64_t>(std::clamp<double>(value.get<double>(), INT32_MIN, INT32_MAX))
             : 0;
}

/// From the lowest precedence to the highest.
const std::vector<std::vector<std::pair<std::string_view, Operation>>>& operators() {
  using Side = const Json&;
  static const std::vector<std::vector<std::pair<std::string_view, Operation>>> levels{
      {{"||", [](Side left, Side right) -> Json { return is_true(left) || is_true(right); }}},
      {{"&&", [](Side left, Side right) -> Json { return is_true(left) && is_true(right); }}},
      {{"==", [](Side left, Side right) -> Json { return left == right; }},
       {"!=", [](Side left, Side right) -> Json { return left != right; }},
       {">=", [](Side left, Side right) -> Json { return whole(left) >= whole(right); }},
       {"<=", [](Side left, Side right) -> Json { return whole(left) <= whole(right); }},
       {">", [](Side left, Side right) -> Json { return whole(left) > whole(right); }},
       {"<", [](Side left, Side right) -> Json { return whole(left) < whole(right); }}},
      {{"+", [](Side left, Side right) -> Json { return whole(left) + whole(right); }},
       {"-", [](Side left, Side right) -> Json { return whole(left) - whole(right); }}},
      {{"*", [](Side left, Side right) -> Json { return whole(left) * whole(right); }}},
      {{"??", [](Side left, Side right) -> Json { return left.is_null() ? right : left; }}}};
  return levels;
}

Operation function_named(std::string_view name) {
  using Side = const Json&;
  if (name == "sum") return [](Side total, Side next) -> Json { return whole(total) + whole(next); };
  if (name == "min") return [](Side least, Side next) -> Json { return std::min(whole(least), whole(next)); };
  if (name == "max") return [](Side most, Side next) -> Json { return std::max(whole(most), whole(next)); };
  return nullptr;
}

struct Step {
  enum class Sort { Member, Every, Named, OfType, Position };
  Sort sort = Sort::Member;
  std::string word;
};

void follow(const Json& value, const std::vector<Step>& steps, std::size_t at, const Scope& scope,
            Json& found) {
  if (value.is_null()) return;
  if (at == steps.size()) return found.push_back(value);
  const auto& [sort, word] = steps[at];
  if (sort == Step::Sort::Member) return follow(member(value, word), steps, at + 1, scope, found);
  if (!value.is_structured()) return;
  std::size_t position = 0;
  for (const auto& item : value) {
    if (sort == Step::Sort::Every || (sort == Step::Sort::Named && member(item, "name") == scope.pod_set) ||
        (sort == Step::Sort::OfType && member(item, "type") == word) ||
        (sort == Step::Sort::Position && std::to_string(position++) == word))
      follow(item, steps, at + 1, scope, found);
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Formula whole_text() {
    if (text_.size() > longest_expression) throw BadInput("it is longer than 1000 characters");
    auto formula = binary(0);
    if (skip_spaces(); at_ < text_.size()) fail("an operator");
    return formula;
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    throw BadInput(fmt::format("expected {} at character {} of \"{}\"", wanted, at_ + 1, text_));
  }

  void skip_spaces() { at_ = std::min(text_.find_first_not_of(" \n", at_), text_.size()); }

  bool take(std::string_view symbol) {
    skip_spaces();
    const bool found = text_.substr(at_).starts_with(symbol);
    if (found) at_ += symbol.size();
    return found;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) fail(symbol);
  }

  std::string word() {
    skip_spaces();
    const auto begin = at_;
    while (at_ < text_.size() &&
           (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_'))
      ++at_;
    if (at_ == begin) fail("a path, a number or 'text'");
    return std::string(text_.substr(begin, at_ - begin));
  }

  std::string rest_of_quote() {
    const auto length = text_.substr(at_).find('\'');
    if (length == std::string_view::npos) fail("a closing '");
    at_ += length + 1;
    return std::string(text_.substr(at_ - length - 1, length));
  }

  Formula binary(std::size_t level) {
    if (level == operators().size()) return primary();
    const auto& choices = operators()[level];
    for (auto left = binary(level + 1);;) {
      const auto found = std::ranges::find_if(choices, [&](const auto& each) { return take(each.first); });
      if (found == choices.end()) return left;
      left = [left, operation = found->second, right = binary(level + 1)](const Scope& scope) {
        return operation(left(scope), right(scope));
      };
    }
  }

  static Formula constant(Json value) {
    return [held = std::make_shared<const Json>(std::move(value))](const Scope&) { return *held; };
  }

  Formula primary() {
    if (take("!")) return [inner = primary()](const Scope& scope) -> Json { return !is_true(inner(scope)); };
    if (take("'")) return constant(rest_of_quote());
    if (take("(")) {
      auto inner = binary(0);
      expect(")");
      return inner;
    }
    const auto first = word();
    if (const auto number = parse_integer<std::int32_t>(first)) return constant(*number);
    if (first == "true" || first == "false") return constant(first == "true");
    return take("(") ? call(first) : path(first);
  }

  /// A function combines the numbers among its arguments, and the numbers inside list arguments.
  Formula call(const std::string& name) {
    const auto combine = function_named(name);
    if (!combine) throw BadInput(fmt::format("there is no function {}; use sum, min or max", name));
    std::vector arguments{binary(0)};
    while (take(",")) arguments.push_back(binary(0));
    expect(")");
    return [combine, arguments](const Scope& scope) {
      Json result;
      for (const auto& argument : arguments) {
        for (const auto& each : argument(scope)) {
          if (each.is_number()) result = result.is_null() ? each : combine(result, each);
        }
      }
      return result;
    };
  }

  Step subscript() {
    if (take("*")) return {Step::Sort::Every};
    if (take("@")) return {Step::Sort::Named};
    if (take("'")) return {Step::Sort::Member, rest_of_quote()};
    auto inside = word();
    return {parse_integer(inside) ? Step::Sort::Position : Step::Sort::OfType, std::move(inside)};
  }

  Formula path(const std::string& first) {
    std::vector<Step> steps;
    if (first != "job" && first != "old") steps.push_back({.word = first});
    for (;;) {
      if (take(".")) {
        steps.push_back({.word = word()});
      } else if (take("[")) {
        steps.push_back(subscript());
        expect("]");
      } else {
        break;
      }
    }
    const bool many = std::ranges::count(steps, Step::Sort::Every, &Step::sort) > 0;
    return [first, steps, many](const Scope& scope) {
      const auto* start = first == "job" ? &scope.job : &scope.part;
      if (first == "old") start = scope.old;
      auto found = Json::array();
      if (start) follow(*start, steps, 0, scope, found);
      return many ? found : Json(std::move(found[0]));
    };
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

Expression::Expression(std::string_view text) : evaluate_(Parser(text).whole_text()) {}

bool Expression::holds(const Scope& scope) const { return is_true(value(scope)); }

std::int32_t Expression::number(const Scope& scope) const {
  return static_cast<std::int32_t>(whole(value(scope)));
}

Json filled_in(const Json& pattern, const Scope& scope) {
  if (const auto& text = text_of(pattern); text.starts_with('='))
    return Expression(text.substr(1)).value(scope);
  auto filled = pattern;
  if (filled.is_structured()) {
    for (auto& each : filled) each = filled_in(each, scope);
  }
  return filled;
}

}  // namespace oncue
