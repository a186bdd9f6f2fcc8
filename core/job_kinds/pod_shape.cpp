#include "core/job_kinds/pod_shape.hpp"

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/model/quantity.hpp"
#include "core/schema/schema.hpp"

namespace oncue {
namespace {

/// As Kubernetes prints it: the fields of a type in their own order, and the keys of a map sorted.
std::string printed(const Json& value, const Type* type) {
  if (!type || !value.is_structured()) return to_text(value);
  std::vector<std::string> parts;
  if (value.is_array()) {
    for (const auto& item : value) parts.push_back(printed(item, type));
    return "[" + joined(parts, ",") + "]";
  }
  for (const auto& [number, field] : type->numbered) {
    if (value.contains(field.name))
      parts.push_back(to_text(field.name) + ":" + printed(value[field.name], field.type));
  }
  return "{" + joined(parts, ",") + "}";
}

std::string printed_member(const Json& holder, const char* type, const std::string& name) {
  const auto& value = member(holder, name);
  return to_text(name) + ":" +
         (value.empty() && value.is_array() ? "null" : printed(value, type_named(type).field(name)->type));
}

/// Missing requests default to the limits. Kubernetes does that to a Pod before any webhook sees it, but not to
/// a template.
std::string requests_in(const Json& resources) {
  Json requests;
  for (const auto* source : {"limits", "requests"}) {
    for (const auto& [name, value] : member(resources, source).items()) {
      const auto amount = value.is_number() ? Quantity::parse(to_text(value)) : std::nullopt;
      requests[name] = amount ? Json(amount->text()) : value;
    }
  }
  return to_text(requests);
}

std::string containers_in(const Json& pod_spec, const std::string& name) {
  std::vector<std::string> parts;
  for (const auto& container : member(pod_spec, name)) {
    parts.push_back("{" + printed_member(container, "Container", "ports") + R"(,"resources":{"requests":)" +
                    requests_in(member(container, "resources")) + "}}");
  }
  return to_text(name) + ":" + (parts.empty() ? "null" : "[" + joined(parts, ",") + "]");
}

}  // namespace

std::string role_hash_of(const Json& pod_spec) {
  std::vector parts{containers_in(pod_spec, "containers"), containers_in(pod_spec, "initContainers")};
  for (const auto* name : {"affinity", "nodeSelector", "overhead", "priority", "resourceClaims",
                           "runtimeClassName", "tolerations", "topologySpreadConstraints"})
    parts.push_back(printed_member(pod_spec, "PodSpec", name));
  if (pod_spec.contains("resources")) parts.push_back(R"("resources":)" + requests_in(pod_spec["resources"]));
  std::ranges::sort(parts);
  return shape_digest(R"({"spec":{)" + joined(parts, ",") + "}}");
}

}  // namespace oncue
