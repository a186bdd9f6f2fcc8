#pragma once

#include "core/schema/json.hpp"

// Each takes a report as core/accounting/usage_json.hpp writes it, since a team gets it from the server so.
namespace oncue {

void print_usage_table(const Json& report);
void print_usage_csv(const Json& report);

}  // namespace oncue
