#include "actors/api_server/api_error.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/defined_kinds.hpp"

namespace oncue {
namespace {

Json details_of(const Kind& kind, const std::string& name) {
  return {{"name", name}, {"group", kind.group}, {"kind", kind.plural}};
}

}  // namespace

ApiError::ApiError(int code, std::string reason, const std::string& message, Json details)
    : std::runtime_error(message), code_(code), reason_(std::move(reason)), details_(std::move(details)) {}

ApiError ApiError::not_found(const Kind& kind, const std::string& name) {
  return {404, "NotFound", fmt::format("{} \"{}\" not found", kind.resource(), name), details_of(kind, name)};
}

ApiError ApiError::already_exists(const Kind& kind, const std::string& name) {
  return {409, "AlreadyExists", fmt::format("{} \"{}\" already exists", kind.resource(), name),
          details_of(kind, name)};
}

ApiError ApiError::conflict(const Kind& kind, const std::string& name, const std::string& why) {
  return {409, "Conflict",
          fmt::format("Operation cannot be fulfilled on {} \"{}\": {}", kind.resource(), name, why),
          details_of(kind, name)};
}

ApiError ApiError::forbidden(const Kind& kind, const std::string& name, const std::string& why) {
  return {403, "Forbidden", fmt::format("{} \"{}\" is forbidden: {}", kind.resource(), name, why),
          details_of(kind, name)};
}

ApiError ApiError::invalid(const Kind& kind, const std::string& name, const std::vector<Problem>& problems) {
  auto details = details_of(kind, name);
  details["kind"] = api_name(kind);
  std::vector<std::string> lines;
  for (const auto& [field, message] : problems) {
    details["causes"].push_back({{"reason", "FieldValueInvalid"}, {"field", field}, {"message", message}});
    lines.push_back(fmt::format("{}: {}", field, message));
  }
  return {422, "Invalid", fmt::format("{} \"{}\" is invalid: {}", kind.name, name, joined(lines, "; ")),
          details};
}

HttpResponse ApiError::response() const {
  auto response = failure(code_, reason_, what());
  if (details_.is_null()) return response;
  auto status = parse_json(response.body);
  status["details"] = details_;
  response.body = to_text(status);
  return response;
}

}  // namespace oncue
