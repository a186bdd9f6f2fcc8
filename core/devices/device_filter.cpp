#include "core/devices/device_filter.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

using expression::Error;
using expression::List;
using expression::Value;
using Subexpression = std::function<Value(const Value& device)>;

Subexpression constant(Value value) {
  return [value = std::move(value)](const Value&) { return value; };
}

List evaluate(const std::vector<Subexpression>& parts, const Value& device) {
  List values;
  for (const auto& part : parts) values.push_back(part(device));
  return values;
}

/// `||` if `decisive` is true, else `&&`. As in CEL, if one operand decides the result, errors in the others
/// are ignored.
Subexpression junction(std::vector<Subexpression> operands, bool decisive) {
  if (operands.size() == 1) return operands.front();
  return [operands = std::move(operands), decisive](const Value& device) {
    std::optional<std::string> problem;
    for (const auto& part : operands) {
      try {
        if (part(device).truth() == decisive) return Value{decisive};
      } catch (const Error& error) {
        problem = error.what();
      }
    }
    if (problem) throw Error(*problem);
    return Value{!decisive};
  };
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Subexpression whole() {
    auto part = disjunction();
    if (skip_space(); !rest_.empty()) fail();
    return part;
  }

 private:
  Subexpression disjunction() {
    std::vector<Subexpression> operands{conjunction()};
    while (accept("||")) operands.push_back(conjunction());
    return junction(std::move(operands), true);
  }

  Subexpression conjunction() {
    std::vector<Subexpression> operands{relation()};
    while (accept("&&")) operands.push_back(relation());
    return junction(std::move(operands), false);
  }

  Subexpression relation() {
    using Test = bool (*)(const Value&, const Value&);
    static const std::vector<std::pair<std::string_view, Test>> relations{
        {"==", expression::equal},
        {"!=", [](const Value& left, const Value& right) { return !equal(left, right); }},
        {"<=", [](const Value& left, const Value& right) { return compare(left, right) <= 0; }},
        {">=", [](const Value& left, const Value& right) { return compare(left, right) >= 0; }},
        {"<", [](const Value& left, const Value& right) { return compare(left, right) < 0; }},
        {">", [](const Value& left, const Value& right) { return compare(left, right) > 0; }},
        {"in", expression::is_in}};
    auto left = negation();
    for (const auto& each : relations) {
      if (!accept(each.first)) continue;
      return [left, right = negation(), test = each.second](const Value& device) {
        return Value{test(left(device), right(device))};
      };
    }
    return left;
  }

  Subexpression negation() {
    nest();
    auto part =
        accept("!")
            ? Subexpression([inner = negation()](const Value& device) { return Value{!inner(device).truth()}; })
            : selections(primary());
    --depth_;
    return part;
  }

  Subexpression selections(Subexpression part) {
    Subexpression key;
    if (accept("[")) {
      key = disjunction();
      expect("]");
    } else if (!accept(".")) {
      return part;
    } else if (auto name = word(); accept("(")) {
      part = call(name, {part});
    } else {
      key = constant({std::move(name)});
    }
    if (key) part = selection(std::move(part), std::move(key));
    nest();
    part = selections(std::move(part));
    --depth_;
    return part;
  }

  static Subexpression selection(Subexpression map, Subexpression key) {
    return [map = std::move(map), key = std::move(key)](const Value& device) {
      const auto name = key(device).text();
      auto found = entry(map(device), name);
      if (!found) throw Error("no such key: " + name);
      return std::move(*found);
    };
  }

  Subexpression primary() {
    if (accept("(")) {
      auto inner = disjunction();
      expect(")");
      return inner;
    }
    if (accept("["))
      return [items = items({}, "]")](const Value& device) { return Value{evaluate(items, device)}; };
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return constant({quoted()});
    const bool negative = accept("-");
    const auto name = word();
    if (const auto number = parse_integer(name)) return constant({negative ? -*number : *number});
    if (negative) fail();
    if (name == "true" || name == "false") return constant({name == "true"});
    if (name == "device") return [](const Value& device) { return device; };
    expect("(");
    return name == "has" ? presence() : call(name, {});
  }

  Subexpression presence() {
    auto selected = disjunction();
    expect(")");
    return [selected = std::move(selected)](const Value& device) {
      try {
        selected(device);
        return Value{true};
      } catch (const Error&) {
        return Value{false};
      }
    };
  }

  Subexpression call(const std::string& name, std::vector<Subexpression> receiver) {
    auto arguments = items(std::move(receiver), ")");
    const auto function = expression::function_named(name, arguments.size());
    return [arguments = std::move(arguments), function](const Value& device) {
      return function(evaluate(arguments, device));
    };
  }

  std::vector<Subexpression> items(std::vector<Subexpression> parts, std::string_view closer) {
    if (accept(closer)) return parts;
    do parts.push_back(disjunction());
    while (accept(","));
    expect(closer);
    return parts;
  }

  std::string quoted() {
    const auto end = rest_.find(rest_.front(), 1);
    if (end == std::string_view::npos || rest_.find('\\') < end) fail();
    return take(end + 1).substr(1, end - 1);
  }

  std::string word() {
    skip_space();
    const auto length =
        rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || rest_.empty()) fail();
    return take(length);
  }

  std::string take(std::size_t length) {
    std::string taken(rest_.substr(0, length));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_space() { take(rest_.find_first_not_of(" \t\r\n")); }

  bool accept(std::string_view token) {
    skip_space();
    return rest_.starts_with(token) && !take(token.size()).empty();
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }

  void nest() {
    constexpr int deepest = 64;
    if (++depth_ > deepest) throw Error("it is nested too deeply");
  }

  [[noreturn]] void fail() const {
    throw Error(rest_.empty() ? "it ends too soon" : fmt::format("cannot read \"{:.40}\"", rest_));
  }

  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

void DeviceFilter::add(const std::vector<DeviceSelector>& selectors) {
  for (const auto& selector : selectors) tests_.push_back(Parser(selector.cel.expression).whole());
}

bool DeviceFilter::passes(const std::string& driver, const Device& device) const {
  const Value subject{expression::Selection{&device, &driver}};
  return std::ranges::all_of(tests_, [&](const Subexpression& test) { return test(subject).truth(); });
}

}  // namespace oncue
