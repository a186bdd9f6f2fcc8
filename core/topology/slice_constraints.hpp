#pragma once

#include "core/model/workload.hpp"

namespace oncue {

/// Reads the JSON of the annotation, such as [{"topology": "rack", "size": 8}]. Empty if it is not of that
/// form.
std::vector<SliceConstraint> parse_slice_constraints(const std::string& text);

}  // namespace oncue
