#include "core/schema/vetting.hpp"

#include "core/model/lookup.hpp"
#include "core/schema/admission.hpp"
#include "core/schema/codec.hpp"

namespace oncue {

std::optional<std::string> why_refused(const Object& object) {
  const auto& kind = *find_kind(kind_of(object));
  auto document = encode(object, Part::AllButStatus);
  document["apiVersion"] = kind.api_version;
  document["kind"] = kind.name;
  const Configuration defaults;
  Findings findings;
  if (admit_document(kind, document, nullptr, {defaults}, findings)) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(findings.errors.size());
  for (const auto& [field, message] : findings.errors) parts.emplace_back(field).append(": ").append(message);
  return joined(parts, ", ");
}

}  // namespace oncue
