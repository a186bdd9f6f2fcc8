#pragma once

#include <functional>

#include "core/devices/expression_values.hpp"

namespace oncue {

/// Device selectors, compiled. They are written in a part of the Common Expression Language, for which Debian
/// has no library; docs/scheduling.md says which part. Both functions throw `expression::Error`.
class DeviceFilter {
 public:
  void add(const std::vector<DeviceSelector>& selectors);
  /// Whether the device meets every selector.
  bool passes(const std::string& driver, const Device& device) const;

 private:
  std::vector<std::function<expression::Value(const expression::Value& device)>> tests_;
};

}  // namespace oncue
