#include "messages/store.hpp"

#include <fmt/core.h>

#include "core/schema/schema.hpp"

namespace oncue {

Event event_for(const Record& record, Time now, std::uint64_t serial) {
  const auto& [scope, name] = record.key;
  return {
      .metadata = {.name = fmt::format("{:.200}x.{:012x}", name, serial),
                   .namespace_ = scope.empty() ? "default" : scope},
      .involved_object = {record.api_version.empty() ? find_kind(record.kind)->api_version : record.api_version,
                          record.kind, scope, name, record.uid},
      .type = record.notice.warning ? "Warning" : "Normal",
      .reason = record.notice.reason,
      .message = record.notice.message.substr(0, 1024),
      .reporting_component = record.component,
      .first_timestamp = now,
      .last_timestamp = now};
}

}  // namespace oncue
