#include "core/validation/configuration_versions.hpp"

#include <fmt/core.h>

#include "core/common/time.hpp"
#include "core/schema/conform.hpp"

namespace oncue {
namespace {

constexpr auto configuration_v1beta1 = "config.kueue.x-k8s.io/v1beta1";
constexpr auto configuration_v1beta2 = "config.kueue.x-k8s.io/v1beta2";

bool means_unset(const Json& value, const Field& field) {
  if (value.is_string() && text_of(value).empty()) return true;
  if (field.keeps_zero || field.shape != Field::Shape::One) return false;
  if (field.scalar == Scalar::Duration) return parse_duration(text_of(value)) == Duration::zero();
  return (field.scalar == Scalar::Int32 || field.scalar == Scalar::Number) && value == 0;
}

/// A program that writes the file from Kueue's Go types gives an unset field its type's zero value.
void drop_zero_values(Json& value, const Type& type) {
  if (value.is_array()) {
    for (auto& item : value) drop_zero_values(item, type);
  }
  for (const auto& [name, field] : type.fields) {
    if (!value.contains(name)) continue;
    if (means_unset(value[name], field)) {
      value.erase(name);
    } else if (field.type) {
      drop_zero_values(value[name], *field.type);
    }
  }
}

/// In v1beta1 a section counts only with `enable: true`; in v1beta2, whenever it is there. Returns whether it
/// stays.
bool keep_if_enabled(Json& document, const char* name, Findings& findings) {
  const auto& section = member(document, name);
  if (member(section, "enable") == true) return document[name].erase("enable") > 0;
  if (!section.empty() && !section.contains("enable"))
    findings.warnings.push_back(fmt::format("{} has no effect in v1beta1 without enable: true", name));
  document.erase(name);
  return false;
}

void drop_retired_field(Json& document, const char* pointer, const char* warning, Findings& findings) {
  const Json::json_pointer place(pointer);
  if (!document.contains(place)) return;
  if (!document[place].empty()) findings.warnings.emplace_back(warning);
  document[place.parent_pointer()].erase(place.back());
}

void convert_from_v1beta1(Json& document, Findings& findings) {
  document["apiVersion"] = configuration_v1beta2;
  keep_if_enabled(document, "fairSharing", findings);
  if (keep_if_enabled(document, "waitForPodsReady", findings)) {
    document["waitForPodsReady"].emplace("timeout", "5m");
    document["waitForPodsReady"].emplace("blockAdmission", true);
  } else {
    // In v1beta2 nothing else turns it off.
    document["featureGates"]["DisableWaitForPodsReady"] = true;
  }
  drop_retired_field(
      document, "/integrations/podOptions",
      "integrations.podOptions has no effect, as in Kueue 0.19.2; use managedJobsNamespaceSelector", findings);
  drop_retired_field(document, "/queueVisibility",
                     "queueVisibility has no effect, as in Kueue 0.19.2; use the visibility API", findings);
}

/// A file whose apiVersion alone was raised still has these.
void refuse_enable_fields(Json& document, Findings& findings) {
  for (const auto& [section, to_turn_off] :
       {std::pair{"fairSharing", "remove the whole section"},
        std::pair{"waitForPodsReady", "set the feature gate DisableWaitForPodsReady"}}) {
    if (!member(document, section).contains("enable")) continue;
    document[section].erase("enable");
    findings.refuse(
        fmt::format("{}.enable", section),
        fmt::format("only v1beta1 has this field; remove it and, to turn the feature off, {}", to_turn_off));
  }
}

}  // namespace

void conform_configuration(Json& document, Findings& findings) {
  const bool older = member(document, "apiVersion") == configuration_v1beta1;
  if (!older && member(document, "apiVersion") != configuration_v1beta2)
    return findings.refuse("apiVersion", fmt::format("must be {} or v1beta1", configuration_v1beta2));
  if (!older) refuse_enable_fields(document, findings);
  const auto& type = type_named(older ? "ConfigurationV1beta1" : "Configuration");
  drop_zero_values(document, type);
  conform(document, type, nullptr, findings);
  if (older && findings.errors.empty()) convert_from_v1beta1(document, findings);
}

}  // namespace oncue
