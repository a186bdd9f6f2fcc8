#include "messages/store.hpp"

#include <fmt/core.h>

#include "core/schema/schema.hpp"

namespace oncue {

std::optional<Record> refusal_record(const Edit& edit, std::optional<ObjectReference> shown_on,
                                     std::string component, const std::string& why) {
  const auto& metadata = metadata_of(edit.object);
  const std::string kind(kind_of(edit.object));
  if (!shown_on && edit.verb != Verb::Create && find_kind(kind))
    shown_on = {"", kind, metadata.namespace_, metadata.name, metadata.uid};
  if (const auto* owner = metadata.controller(); !shown_on && owner)
    shown_on = {owner->api_version, owner->kind, metadata.namespace_, owner->name, owner->uid};
  if (!shown_on) return std::nullopt;
  return Record{std::move(component),
                shown_on->kind,
                {shown_on->namespace_, shown_on->name},
                shown_on->uid,
                {"WriteRefused",
                 fmt::format("The API server refuses a write of {} {}: {}", kind, metadata.name, why), true},
                shown_on->api_version};
}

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
