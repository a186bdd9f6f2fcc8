#include "actors/api_server/database.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/multikueue.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/versions.hpp"

namespace oncue {
namespace {

constexpr std::size_t history_bytes_for_each_kind = 32U << 20U;
/// Without this limit, the history of a kind that seldom changes would go on growing for hours.
constexpr std::uint64_t history_versions = 100'000;

/// Earlier releases served these kinds only from a stored CustomResourceDefinition, which chose their version.
bool was_user_defined(const StoredRow& row) {
  return row.kind == MultiKueueCluster::kind || row.kind == MultiKueueConfig::kind;
}

/// Converts such a row to the version that is built in. Its definition may have allowed anything. If the
/// controllers cannot read it they see only its metadata, and clients still get all of it.
Object adopt(StoredRow& row) {
  auto document = parse_stored(row.text);
  if (document["apiVersion"] != names::kueue_api_version) {
    document["apiVersion"] = older_api_version;  // v1alpha1 has the same fields.
    document = converted(std::move(document), names::kueue_api_version);
    row.text = to_text(document);
  }
  try {
    return decode(row.kind, document);
  } catch (const std::exception&) {
    return decode(row.kind, {{"metadata", document["metadata"]}});
  }
}

}  // namespace

Ref<Stored> Stored::make(const Kind& kind, const Json& document, Object object) {
  Stored stored{&kind, std::move(object), to_text(document)};
  stored.text.shrink_to_fit();
  return share(std::move(stored));
}

Database::Database(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {
  auto state = storage_->load();
  std::ranges::stable_partition(state.rows, [](const auto& row) { return row.kind == definition_kind; });
  committed_ = version_ = state.version;
  for (const auto& kind : all_kinds()) {
    kinds_.push_back(&kind);
    tables_[kind.name].forgotten = version_;
  }
  for (auto& row : state.rows) {
    qualify(row);
    const auto* kind = kind_named(row.kind);
    if (!kind)
      throw BadInput(
          fmt::format("the store holds a {}, which this release does not know; use a newer oncue", row.kind));
    try {
      auto object = was_user_defined(row) ? adopt(row) : decode_text(row.kind, row.text);
      if (metadata_of(object).key() != row.key) throw BadInput("it has another's name");
      replace(nullptr, share(Stored{kind, std::move(object), std::move(row.text)}));
    } catch (const std::exception& error) {
      throw BadInput(fmt::format("the store is damaged ({} {} cannot be read: {}); {}", row.kind,
                                 row.key.text(), error.what(), damage_advice));
    }
  }
}

void Database::qualify(StoredRow& row) {
  const auto is_namesake = [&](const Kind* each) {
    return each->name != row.kind && api_name(*each) == row.kind;
  };
  if (std::none_of(kinds_.begin() + std::ssize(all_kinds()), kinds_.end(), is_namesake)) return;
  auto kind = qualified_kind(text_of(member(parse_stored(row.text), "apiVersion")), row.kind);
  if (kind == row.kind) return;
  moved_rows_.push_back({std::exchange(row.kind, std::move(kind)), row.key});
  moved_rows_.push_back(row);
}

const Kind* Database::kind_named(std::string_view name) const {
  const auto at = std::ranges::find(kinds_, name, &Kind::name);
  return at == kinds_.end() ? nullptr : *at;
}

const Kind* Database::kind_defined_by(const Stored& stored) const {
  if (stored.kind->name != definition_kind) return nullptr;
  const auto at = std::ranges::find(kinds_, stored.metadata().name, &Kind::resource);
  return at == kinds_.end() || !(*at)->types ? nullptr : *at;
}

const Database::Table& Database::table(std::string_view kind) const {
  static const Table none;
  const auto* shelf = lookup(tables_, kind);
  return shelf ? shelf->table : none;
}

void Database::define(const Stored& definition, bool served) {
  auto kind = oncue::kind_defined_by(definition.document());
  if (find_kind(kind.name)) return;
  const auto [at, added] = tables_.try_emplace(lasting_name(kind.name));
  auto& shelf = at->second;
  if (added) shelf.forgotten = committed_;
  std::erase(kinds_, &shelf.defined);
  if (!served) return;
  shelf.defined = std::move(kind);
  kinds_.push_back(&shelf.defined);
}

Ref<Stored> Database::find(const Subject& subject) const { return value_of(table(subject.kind), subject.key); }

std::vector<Ref<Stored>> Database::dependents(const std::string& uid) const {
  std::vector<Ref<Stored>> found;
  for (const auto& subject : value_of(dependents_, uid)) found.push_back(find(subject));
  return found;
}

bool Database::any_dependent(const std::string& uid, const std::function<bool(const Stored&)>& wanted) const {
  const auto* subjects = lookup(dependents_, uid);
  return subjects && std::ranges::any_of(*subjects, [&](const Subject& each) { return wanted(*find(each)); });
}

void Database::replace(const Ref<Stored>& before, const Ref<Stored>& after) {
  const auto subject = (after ? after : before)->subject();
  if (before) {
    for (const auto& owner : before->metadata().owner_references) {
      erase_in(dependents_, owner.uid, subject);
    }
  }
  if (subject.kind == definition_kind) define(after ? *after : *before, after != nullptr);
  auto& table = tables_.at(subject.kind).table;
  if (!after) {
    table.erase(subject.key);
    return;
  }
  table[subject.key] = after;
  for (const auto& owner : after->metadata().owner_references) dependents_[owner.uid].insert(subject);
}

void Database::put(Ref<Stored> after, bool deleted) {
  auto before = find(after->subject());
  replace(before, deleted ? nullptr : after);
  version_ = after->metadata().resource_version;
  uncommitted_.push_back({std::move(before), std::move(after), deleted});
}

std::vector<Revision> Database::commit() {
  auto revisions = std::exchange(uncommitted_, {});
  if (revisions.empty()) return revisions;
  StoredState changes{version_, moved_rows_};
  for (const auto& [before, after, deleted] : revisions) {
    changes.rows.push_back({after->kind->name, after->metadata().key(), deleted ? "" : after->text});
  }
  try {
    storage_->commit(changes);
  } catch (const std::exception&) {
    for (const auto& undone : std::views::reverse(revisions)) {
      replace(undone.deleted ? nullptr : undone.after, undone.before);
    }
    version_ = committed_;
    throw;
  }
  committed_ = version_;
  moved_rows_.clear();
  for (const auto& revision : revisions) remember(revision);
  return revisions;
}

void Database::remember(const Revision& revision) {
  auto& shelf = tables_.at(revision.after->kind->name);
  shelf.history.push_back(revision);
  shelf.history_bytes += revision.after->text.size();
  const auto age = [&] {
    return static_cast<std::uint64_t>(revision.version()) -
           static_cast<std::uint64_t>(shelf.history.front().version());
  };
  for (; shelf.history_bytes > history_bytes_for_each_kind || age() > history_versions;
       shelf.history.pop_front()) {
    shelf.history_bytes -= shelf.history.front().after->text.size();
    shelf.forgotten = shelf.history.front().version();
  }
}

std::optional<std::vector<Revision>> Database::history(const Kind& kind, Version after) const {
  const auto& shelf = tables_.at(kind.name);
  if (after < shelf.forgotten) return std::nullopt;
  return std::vector(std::ranges::upper_bound(shelf.history, after, {}, &Revision::version),
                     shelf.history.end());
}

}  // namespace oncue
