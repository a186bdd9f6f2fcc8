#pragma once

#include "app/io/output.hpp"

// Each takes a report as core/accounting/usage_json.hpp writes it, since a team gets it from the server so.
namespace oncue {

Table usage_table(const Json& report);
void print_usage_table(const Json& report);
void print_usage_csv(const Json& report);

}  // namespace oncue
