#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/metadata.hpp"

namespace oncue {

enum class Operator { In, NotIn, Exists, DoesNotExist, Gt, Lt };

struct Requirement {
  std::string key;
  Operator operator_ = Operator::In;
  std::vector<std::string> values;

  bool met_by(const Labels& labels) const;
  auto operator<=>(const Requirement&) const = default;
};

struct LabelSelector {
  Labels match_labels;
  std::vector<Requirement> match_expressions;

  /// Reads the query notation, such as "team in (a,b),!absent". Field selectors share it.
  static std::optional<LabelSelector> parse(std::string_view text);
  bool selects(const Labels& labels) const;
  bool operator==(const LabelSelector&) const = default;
};

}  // namespace oncue
