#include "actors/api_server/field_managers.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/core.h>

#include "actors/api_server/api_error.hpp"
#include "actors/api_server/field_paths.hpp"
#include "actors/api_server/strategic_merge.hpp"
#include "core/common/lookup.hpp"
#include "core/model/workload.hpp"

namespace oncue {
namespace {

constexpr auto admission_manager = "kueue-admission";
constexpr auto oldest_updaters = "ancient-changes";
constexpr std::ptrdiff_t most_updaters = 10;

struct Manager {
  std::string name;
  std::string operation;
  bool status = false;
  std::string time;
  FieldPaths fields;
  /// Inferred for the length of one apply, and never written to managedFields.
  bool implied = false;
};

using Managers = std::deque<Manager>;

bool is_for_status(const Json& entry) { return member(entry, "subresource") == "status"; }

Managers read_managers(const Json& document) {
  Managers managers;
  for (const auto& entry : at_path(document, "metadata.managedFields")) {
    managers.push_back({text_of(entry["manager"]), text_of(entry["operation"]), is_for_status(entry),
                        text_of(entry["time"]), parse_fields(entry["fieldsV1"])});
  }
  return managers;
}

void write_managers(const Kind& kind, Json& document, const Managers& managers) {
  auto& metadata = document["metadata"];
  metadata.erase("managedFields");
  for (const auto& manager : managers) {
    if (manager.fields.empty() || manager.implied) continue;
    auto& entry = metadata["managedFields"].emplace_back(Json{{"manager", manager.name},
                                                              {"operation", manager.operation},
                                                              {"apiVersion", kind.api_version},
                                                              {"time", manager.time},
                                                              {"fieldsType", "FieldsV1"}});
    entry["fieldsV1"] = print_fields(manager.fields);
    if (manager.status) entry["subresource"] = "status";
  }
}

Manager& entry_for(Managers& managers, const Writer& writer, const char* operation) {
  const auto at = std::ranges::find_if(managers, [&](const Manager& each) {
    return each.name == writer.manager && each.status == writer.status && each.operation == operation;
  });
  return at != managers.end() ? *at : managers.emplace_back(Manager{writer.manager, operation, writer.status});
}

/// As in Kubernetes, the number of `Update` managers is limited by merging the oldest into one entry. `Apply`
/// managers are never merged, because each needs its own field set for its next apply.
void merge_oldest_updaters(Managers& managers) {
  const auto is_updater = [](const Manager& each) {
    return each.operation == "Update" && !each.fields.empty();
  };
  const auto turn = [&](const Manager& each) {
    return std::tuple(!is_updater(each) || each.name == oldest_updaters, each.time, each.name);
  };
  while (std::ranges::count_if(managers, is_updater) > most_updaters) {
    auto& oldest = *std::ranges::min_element(managers, {}, turn);
    auto& merged = entry_for(managers, {oldest_updaters, oldest.status}, "Update");
    merged.fields.merge(std::exchange(oldest.fields, {}));
    merged.time = oldest.time;
  }
}

bool differs(const FieldValues& values, const FieldPath& path, const Json& value) {
  const auto* other = value_of(values, path);
  return !other || *other != value;
}

/// Whether anyone manages the field or, if it is an item or an object, something in it.
bool is_managed(const Managers& managers, FieldPath path) {
  if (path.back() == ".") path.pop_back();
  return std::ranges::any_of(managers, [&](const Manager& manager) {
    const auto at = manager.fields.lower_bound(path);
    return at != manager.fields.end() && at->size() >= path.size() &&
           std::equal(path.begin(), path.end(), at->begin());
  });
}

void imply_admission_manager(Managers& managers, const FieldValues& current, const Writer& writer) {
  auto& admission = entry_for(managers, {admission_manager, true}, "Apply");
  admission.implied = admission.fields.empty() && writer.manager != admission_manager;
  for (const auto& entry : current) {
    const auto manages = [&](const Manager& each) { return each.fields.contains(entry.first); };
    if (std::ranges::none_of(managers, manages)) admission.fields.insert(entry.first);
  }
}

[[noreturn]] void refuse(const Json& causes) {
  std::vector<std::string> lines;
  for (const auto& cause : causes) lines.push_back(text_of(cause["message"]) + ": " + text_of(cause["field"]));
  throw ApiError(409, "Conflict",
                 fmt::format("Apply failed with {} conflict{}: {}", lines.size(), lines.size() == 1 ? "" : "s",
                             joined(lines, "; ")),
                 {{"causes", causes}});
}

}  // namespace

void record_update(const Kind& kind, Json& document, const Json& before, const Writer& writer, Time now) {
  const auto& entries = at_path(document, "metadata.managedFields");
  const auto is_affected = [&](const Json& entry) { return is_for_status(entry) == writer.status; };
  if (writer.manager.empty() && std::none_of(entries.begin(), entries.end(), is_affected)) return;
  auto managers = read_managers(document);
  const auto earlier = fields_of(before, *kind.type, writer.status);
  const auto later = fields_of(document, *kind.type, writer.status);
  FieldPaths changed;
  for (const auto& [path, value] : later) {
    if (differs(earlier, path, *value)) changed.insert(path);
  }
  for (auto& manager : managers) {
    if (manager.status != writer.status) continue;
    std::erase_if(manager.fields,
                  [&](const FieldPath& path) { return changed.contains(path) || !later.contains(path); });
  }
  if (!writer.manager.empty() && !changed.empty()) {
    auto& own = entry_for(managers, writer, "Update");
    own.fields.merge(changed);
    own.time = format_time(now);
  }
  merge_oldest_updaters(managers);
  write_managers(kind, document, managers);
}

Json apply(const Kind& kind, const Json& live, const Json& wanted, const Writer& writer, bool force, Time now) {
  const auto current = fields_of(live, *kind.type, writer.status);
  auto managers = read_managers(live);
  if (writer.status && kind.name == Workload::kind) imply_admission_manager(managers, current, writer);
  auto& own = entry_for(managers, writer, "Apply");
  const auto before = std::exchange(own.fields, {});

  Json conflicts;
  for (const auto& [path, value] : fields_of(wanted, *kind.type, writer.status)) {
    const bool changes = differs(current, path, *value);
    for (auto& other : managers) {
      if (!changes || other.fields.erase(path) == 0 || path.back() == ".") continue;
      // kubectl may move from client-side to server-side apply.
      if (writer.manager == "kubectl" && other.name == "kubectl-client-side-apply") continue;
      conflicts.push_back({{"reason", "FieldManagerConflict"},
                           {"message", fmt::format("conflict with \"{}\"", other.name)},
                           {"field", describe(path)}});
    }
    own.fields.insert(path);
  }
  if (!conflicts.empty() && !force) refuse(conflicts);

  auto document = live;
  auto abandoned = before;
  std::erase_if(abandoned, [&](const FieldPath& path) { return is_managed(managers, path); });
  remove_fields(document, *kind.type, abandoned);
  strategic_merge(document, wanted, *kind.type);
  if (own.fields != before || own.time.empty()) own.time = format_time(now);
  write_managers(kind, document, managers);
  return document;
}

}  // namespace oncue
