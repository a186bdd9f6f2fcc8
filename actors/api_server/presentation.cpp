#include "actors/api_server/presentation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/model/job.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/versions.hpp"

namespace oncue {
namespace {

std::string job_cell(const std::string& column, const Job& job, Time now) {
  const auto& status = job.status;
  if (column == "@jobCompletions") {
    const bool open_ended = !job.spec.completions && job.spec.parallelism > 1;
    return fmt::format("{}/{}{}", status.succeeded, job.spec.completions.value_or(1),
                       open_ended ? fmt::format(" of {}", job.spec.parallelism) : "");
  }
  if (column == "@jobDuration")
    return status.start_time ? format_age(status.completion_time.value_or(now) - *status.start_time) : "";
  if (const auto* ending = status.ending()) return ending->type;
  if (job.metadata.deletion_timestamp) return "Terminating";
  return job.spec.suspend ? "Suspended" : "Running";
}

Json cell(const Column& column, const Stored& stored, const Json& document, Time now) {
  if (column.path.starts_with("@job")) return job_cell(column.path, *std::get<Ref<Job>>(stored.object), now);
  if (column.path == "@dataCount") return member(document, "data").size();
  if (column.path == "@involvedObject") {
    auto kind = text_of(at_path(document, "involvedObject.kind"));
    std::ranges::transform(kind, kind.begin(), [](unsigned char symbol) { return std::tolower(symbol); });
    return kind + "/" + text_of(at_path(document, "involvedObject.name"));
  }
  const auto& value = at_path(document, column.path);
  if (column.type == "boolean") return value == true;
  if (column.type != "date") return value;
  const auto time = parse_time(text_of(value));
  return time ? format_age(now - *time) : "<unknown>";
}

Json column_definitions(const Kind& kind) {
  auto definitions = Json::array({{{"name", "Name"}, {"type", "string"}, {"format", "name"}, {"priority", 0}}});
  for (const auto& column : kind.columns) {
    definitions.push_back({{"name", column.name}, {"type", column.type}, {"priority", column.wide ? 1 : 0}});
  }
  return definitions;
}

}  // namespace

Presentation::Presentation(const HttpRequest& request, const Route& route)
    : kind_(route.served),
      as_table_(request.accept.find("as=Table") != std::string::npos),
      with_whole_objects_(route.parameter("includeObject") == "Object") {}

std::string Presentation::text_for(const Stored& stored) const {
  return stored.kind == kind_ ? stored.text : to_text(converted(stored.document(), kind_->api_version));
}

std::string Presentation::one(const Ref<Stored>& stored, Time now) const {
  if (!as_table_) return text_for(*stored);
  return list({stored}, {{"resourceVersion", version_text(stored->metadata().resource_version)}}, now);
}

std::string Presentation::list(const std::vector<Ref<Stored>>& items, const Json& metadata, Time now) const {
  if (!as_table_) {
    auto text = fmt::format(R"({{"apiVersion":"{}","kind":"{}List","metadata":{},"items":[)",
                            kind_->api_version, api_name(*kind_), to_text(metadata));
    for (const auto& item : items) text.append(&item == items.data() ? "" : ",").append(text_for(*item));
    return text.append("]}");
  }
  Json table{
      {"apiVersion", "meta.k8s.io/v1"}, {"kind", "Table"}, {"metadata", metadata}, {"rows", Json::array()}};
  table["columnDefinitions"] = column_definitions(*kind_);
  for (const auto& item : items) {
    auto document = converted(item->document(), kind_->api_version);
    auto cells = Json::array({item->metadata().name});
    for (const auto& column : kind_->columns) cells.push_back(cell(column, *item, document, now));
    if (!with_whole_objects_) {
      document = {{"apiVersion", "meta.k8s.io/v1"},
                  {"kind", "PartialObjectMetadata"},
                  {"metadata", document["metadata"]}};
    }
    table["rows"].push_back({{"cells", std::move(cells)}, {"object", std::move(document)}});
  }
  return to_text(table);
}

}  // namespace oncue
