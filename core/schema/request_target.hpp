#pragma once

#include "core/model/metadata.hpp"

namespace oncue {

/// A request's path and query, decoded. The functions here throw BadInput.
struct RequestTarget {
  std::vector<std::string> steps;
  Labels query;

  static RequestTarget parse(std::string_view text);
  std::string parameter(const std::string& name) const;
  bool flag(const std::string& name) const;
  /// Empty if absent or zero.
  std::optional<std::uint64_t> number(const std::string& name) const;
};

}  // namespace oncue
