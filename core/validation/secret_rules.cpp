#include "core/validation/secret_rules.hpp"

#include <algorithm>

#include "core/common/base64.hpp"

namespace oncue {
namespace {

constexpr std::size_t largest_secret = 1U << 20U;

bool is_secret_key(const std::string& key) {
  constexpr std::size_t longest = 253;
  return !key.empty() && key.size() <= longest && key != "." && !key.starts_with("..") &&
         std::ranges::all_of(key, [](unsigned char symbol) {
           return std::isalnum(symbol) != 0 || symbol == '-' || symbol == '_' || symbol == '.';
         });
}

/// Adds the entries of `data` or `stringData` to `values`, decoded.
void read_secret_values(const Json& secret, const std::string& field,
                        std::map<std::string, std::string>& values, Findings& findings) {
  const auto& entries = member(secret, field);
  if (!entries.is_object() && !entries.is_null()) return findings.refuse(field, "Invalid value: must be a map");
  for (const auto& [key, value] : entries.items()) {
    if (value.is_null()) continue;
    // A slip in the YAML can make a key of a value, so an invalid key is not repeated either.
    if (!is_secret_key(key)) {
      findings.refuse(field, "Invalid value: each key must be at most 253 letters, digits, '-', '_' or '.'");
    } else if (!value.is_string()) {
      findings.refuse(entry_path(field, key), "Invalid value: must be text; put it in quotes");
    } else if (auto bytes = field == "data" ? from_base64(text_of(value)) : text_of(value)) {
      values[key] = std::move(*bytes);
    } else {
      findings.refuse(entry_path(field, key), "Invalid value: must be base64; give plain text in stringData");
    }
  }
}

}  // namespace

void settle_secret(Json& secret, const Json& before, Findings& findings) {
  std::map<std::string, std::string> values;
  for (const auto* field : {"data", "stringData"}) {
    read_secret_values(secret, field, values, findings);
    secret.erase(field);
  }
  std::size_t size = 0;
  for (const auto& [key, bytes] : values) {
    secret["data"][key] = to_base64(bytes);
    size += bytes.size();
  }
  if (size > largest_secret) findings.refuse("data", "Too long: may not be more than 1 MiB in all");
  if (member(before, "immutable") != true) return;
  for (const auto* field : {"immutable", "data"}) {
    if (member(secret, field) != member(before, field))
      findings.refuse(field, "Forbidden: the Secret is immutable; delete it and create it anew");
  }
}

}  // namespace oncue
