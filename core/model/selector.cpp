#include "core/model/selector.hpp"

#include <algorithm>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

class SelectorReader {
 public:
  explicit SelectorReader(std::string_view text) : rest_(text) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view symbol) {
    if (at_end() || !rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  std::optional<Requirement> requirement() {
    const bool absent = take("!");
    auto key = word();
    if (key.empty()) return std::nullopt;
    if (absent) return Requirement{key, Operator::DoesNotExist};
    if (take("==") || take("=")) return Requirement{key, Operator::In, {word()}};
    if (take("!=")) return Requirement{key, Operator::NotIn, {word()}};
    if (take(">")) return Requirement{key, Operator::Gt, {word()}};
    if (take("<")) return Requirement{key, Operator::Lt, {word()}};
    const auto relation = word();
    if (relation.empty()) return Requirement{key, Operator::Exists};
    if ((relation != "in" && relation != "notin") || !take("(")) return std::nullopt;
    Requirement set{key, relation == "in" ? Operator::In : Operator::NotIn, {word()}};
    while (take(",")) set.values.push_back(word());
    return take(")") ? std::optional(set) : std::nullopt;
  }

 private:
  std::string word() {
    if (at_end()) return {};
    std::string text(rest_.substr(0, rest_.find_first_of(" ,=!()<>")));
    rest_.remove_prefix(text.size());
    return text;
  }

  std::string_view rest_;
};

}  // namespace

bool Requirement::met_by(const Labels& labels) const {
  const auto* value = lookup(labels, key);
  switch (operator_) {
    case Operator::In: return value && contains(values, *value);
    case Operator::NotIn: return !value || !contains(values, *value);
    case Operator::Exists: return value != nullptr;
    case Operator::DoesNotExist: return value == nullptr;
    case Operator::Gt:
    case Operator::Lt: break;
  }
  if (!value || values.size() != 1) return false;
  const auto number = parse_integer(*value);
  const auto bound = parse_integer(values.front());
  return number && bound && (operator_ == Operator::Gt ? *number > *bound : *number < *bound);
}

std::optional<LabelSelector> LabelSelector::parse(std::string_view text) {
  SelectorReader reader(text);
  LabelSelector selector;
  while (!reader.at_end()) {
    if (!selector.match_expressions.empty() && !reader.take(",")) return std::nullopt;
    auto requirement = reader.requirement();
    if (!requirement) return std::nullopt;
    selector.match_expressions.push_back(std::move(*requirement));
  }
  return selector;
}

bool LabelSelector::selects(const Labels& labels) const {
  return std::ranges::includes(labels, match_labels) &&
         std::ranges::all_of(match_expressions, [&](const Requirement& each) { return each.met_by(labels); });
}

}  // namespace oncue
