#include "actors/api_server/registry.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "actors/api_server/status_writes.hpp"
#include "core/common/lookup.hpp"
#include "core/model/cluster.hpp"
#include "core/model/nodes.hpp"
#include "core/model/queues.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/paths.hpp"
#include "core/validation/admission.hpp"

namespace oncue {
namespace {

constexpr std::size_t largest_object = 3U << 20U;
constexpr std::array server_fields{"uid", "creationTimestamp", "generation", "deletionTimestamp",
                                   "deletionGracePeriodSeconds"};

void copy_member(Json& target, const Json& source, const std::string& name) {
  if (source.contains(name)) {
    target[name] = source[name];
  } else {
    target.erase(name);
  }
}

/// Whether two documents differ outside their metadata and status.
bool differs_in_spec(const Kind& kind, const Json& left, const Json& right) {
  return std::ranges::any_of(kind.type->fields, [&](const auto& entry) {
    const auto& name = entry.first;
    return name != "metadata" && name != "status" && member(left, name) != member(right, name);
  });
}

bool adds_finalizers(const Metadata& metadata, const Metadata& before) {
  const std::set<std::string_view> known(before.finalizers.begin(), before.finalizers.end());
  return !std::ranges::all_of(metadata.finalizers, [&](const auto& each) { return known.contains(each); });
}

void check_preconditions(const Stored& stored, const Json& metadata) {
  const auto& current = stored.metadata();
  if (const auto& uid = text_of(member(metadata, "uid")); !uid.empty() && uid != current.uid) {
    throw ApiError::conflict(*stored.kind, current.name,
                             "the object was deleted and created anew: its UID differs");
  }
  const auto& version = text_of(member(metadata, "resourceVersion"));
  if (!version.empty() && version != version_text(current.resource_version)) {
    throw ApiError::conflict(
        *stored.kind, current.name,
        "the object has been modified; please apply your changes to the latest version and try again");
  }
}

void look_up_in(const Database& database, const std::string& namespace_name, ValidationContext& context) {
  context.find = [&database](const Subject& subject) {
    const auto stored = database.find(subject);
    return stored ? std::optional(stored->object) : std::nullopt;
  };
  context.list = [&database](std::string_view kind) {
    std::vector<Object> objects;
    for (const auto& [key, stored] : database.table(kind)) objects.push_back(stored->object);
    return objects;
  };
  context.user_of_owner = [&database, &namespace_name](const OwnerReference& owner) {
    const auto stored = database.find({owner.kind, {namespace_name, owner.name}});
    return stored && stored->metadata().uid == owner.uid
               ? value_of(stored->metadata().annotations, names::user_annotation)
               : "";
  };
}

}  // namespace

void check_removal(const Stored& stored, const Json& preconditions) {
  check_preconditions(stored, preconditions);
  if (stored.subject() == Subject{Namespace::kind, {.name = "default"}}) {
    throw ApiError::forbidden(*stored.kind, "default", "it may not be deleted");
  }
}

Registry::Registry(Database& database, const Environment& environment, std::uint64_t seed)
    : database_(database), environment_(environment), random_(seed) {
  std::map<Version, Key> events;
  for (const auto& [key, event] : database.table(Event::kind)) events[event->metadata().resource_version] = key;
  for (const auto& [version, key] : events) events_.push_back(key);
}

std::string Registry::random_text(std::string_view alphabet, std::size_t length) {
  std::string text(length, ' ');
  for (auto& symbol : text) symbol = alphabet[random_() % alphabet.size()];
  return text;
}

Ref<Stored> Registry::create(const Kind& kind, Json document, const WriteOptions& options) {
  auto& metadata = document["metadata"];
  if (const auto& prefix = text_of(member(metadata, "generateName"));
      !prefix.empty() && text_of(member(metadata, "name")).empty()) {
    // As in Kubernetes, a name that is taken is drawn again, up to 8 times.
    Key drawn{text_of(member(metadata, "namespace"))};
    for (int tries = 0; tries < 8 && (tries == 0 || database_.find({kind.name, drawn})); ++tries)
      drawn.name = prefix.substr(0, 58) + random_text("bcdfghjklmnpqrstvwxz2456789", 5);
    metadata["name"] = drawn.name;
  }
  const Key key{text_of(member(metadata, "namespace")), text_of(member(metadata, "name"))};
  if (kind.namespaced) {
    const auto home = database_.find({Namespace::kind, {.name = key.namespace_}});
    if (!home) throw ApiError::not_found(*find_kind(Namespace::kind), key.namespace_);
    if (home->metadata().deletion_timestamp) {
      throw ApiError::forbidden(kind, key.name,
                                fmt::format("namespace {} is being terminated", key.namespace_));
    }
  }
  if (const auto definition =
          kind.types ? database_.find({definition_kind, {.name = kind.resource()}}) : nullptr;
      definition && definition->metadata().deletion_timestamp)
    throw ApiError::forbidden(kind, key.name, "its definition is being deleted");
  for (const auto* name : server_fields) metadata.erase(name);
  if (!options.applied) metadata.erase("managedFields");
  const auto digits = random_text("0123456789abcdef", 30);
  metadata["uid"] = fmt::format("{}-{}-4{}-8{}-{}", digits.substr(0, 8), digits.substr(8, 4),
                                digits.substr(12, 3), digits.substr(15, 3), digits.substr(18));
  metadata["creationTimestamp"] = format_time(environment_.now());
  metadata["generation"] = 1;
  metadata["resourceVersion"] = version_text(database_.next_version());
  // A node registers itself with its status.
  if (kind.name != Node::kind && !kind.status_is_plain) document.erase("status");

  auto object = admit(kind, document, nullptr, nullptr, options);
  if (database_.find({kind.name, key})) throw ApiError::already_exists(kind, key.name);
  if (!options.applied) record_update(kind, document, nullptr, options.writer, environment_.now());
  if (kind.name == Event::kind && !options.dry_run) events_.push_back(key);
  return save(kind, document, std::move(object), options.dry_run);
}

Ref<Stored> Registry::update(const Ref<Stored>& stored, const Json& before, Json document,
                             const WriteOptions& options) {
  const auto& kind = *stored->kind;
  check_preconditions(*stored, document["metadata"]);
  const auto managers = (options.applied ? document : before)["metadata"].value("managedFields", Json());
  if (options.writer.status) {
    auto status = std::move(document["status"]);
    document = before;
    document["status"] = std::move(status);
  } else {
    if (!kind.status_is_plain) copy_member(document, before, "status");
    for (const auto* name : server_fields) copy_member(document["metadata"], before["metadata"], name);
  }
  auto& metadata = document["metadata"];
  metadata["managedFields"] = managers;
  metadata["resourceVersion"] = before["metadata"]["resourceVersion"];

  auto object = admit(kind, document, stored.get(), before, options);
  const auto& old = stored->metadata();
  if (old.deletion_timestamp && adds_finalizers(metadata_of(object), old)) {
    throw ApiError::invalid(
        kind, old.name,
        {{"metadata.finalizers", "Forbidden: none can be added once the object is being deleted"}});
  }
  if (document == before) return stored;
  if (!options.applied) record_update(kind, document, before, options.writer, environment_.now());
  const auto generation =
      old.generation + (!options.writer.status && differs_in_spec(kind, before, document) ? 1 : 0);
  const auto version = options.dry_run ? old.resource_version : database_.next_version();
  document["metadata"]["generation"] = generation;
  document["metadata"]["resourceVersion"] = version_text(version);
  return save(kind, document, restamped(object, version, generation), options.dry_run);
}

bool Registry::set_status(const Stored& stored, const Object& wanted) {
  auto next = with_status(stored, wanted, database_.next_version());
  if (!next || next->text.size() > largest_object) return false;
  database_.put(std::move(next), false);
  return true;
}

void Registry::check_name_is_free(const Json& definition, Findings& findings) const {
  const auto* holder = database_.kind_named(qualified_kind(text_of(at_path(definition, "spec.group")),
                                                           text_of(at_path(definition, "spec.names.kind"))));
  if (holder && holder->resource() != key_in(definition).name) {
    findings.refuse("spec.names.kind",
                    fmt::format("Invalid value: oncue tells kinds apart by name, and serves {} already",
                                holder->resource()));
  } else if (holder && !holder->types) {
    findings.warnings.push_back(
        fmt::format("{} is built in, so oncue does not act on its definition", holder->name));
  }
}

Object Registry::admit(const Kind& kind, Json& document, const Stored* stored, const Json& before,
                       const WriteOptions& options) {
  const auto [scope, name] = key_in(document);
  const auto home = database_.find({Namespace::kind, {.name = scope}});
  ValidationContext context{environment_.configuration,
                            home ? home->metadata().labels : Labels{},
                            database_.find({LocalQueue::kind, {scope, "default"}}) != nullptr,
                            options.scales ? nullptr : &job_kinds_,
                            options.writer.manager == names::field_manager,
                            kind_of_apply(options.writer.manager, options.applied),
                            environment_.now()};
  context.requester = options.requester;
  look_up_in(database_, scope, context);
  const auto previous = stored ? std::optional(Previous{before, stored->object}) : std::nullopt;
  Findings findings;
  auto object = admit_document(kind, document, previous ? &*previous : nullptr, context, findings);
  if (object && kind.name == definition_kind) check_name_is_free(document, findings);

  std::vector<std::string> unknown;
  unknown.reserve(findings.unknown_fields.size());
  for (const auto& field : findings.unknown_fields) unknown.push_back(field.text());
  if (!unknown.empty() && options.validation == FieldValidation::Strict) {
    throw ApiError::bad_request(
        fmt::format("{} \"{}\": strict decoding error: {}", kind.name, name, joined(unknown, ", ")));
  }
  if (!object || !findings.errors.empty()) throw ApiError::invalid(kind, name, findings.errors);
  if (auto* warnings = options.warnings) {
    if (options.validation == FieldValidation::Warn)
      warnings->insert(warnings->end(), unknown.begin(), unknown.end());
    warnings->insert(warnings->end(), findings.warnings.begin(), findings.warnings.end());
  }
  return std::move(*object);
}

Ref<Stored> Registry::save(const Kind& kind, const Json& document, Object object, bool dry_run) {
  auto stored = Stored::make(kind, document, std::move(object));
  if (stored->text.size() > largest_object) {
    throw ApiError(413, "RequestEntityTooLarge",
                   fmt::format("{} \"{}\" would be larger than 3 MiB", kind.name, stored->metadata().name));
  }
  if (dry_run) return stored;
  const bool gone = stored->metadata().deletion_timestamp && may_vanish(*stored);
  database_.put(stored, gone);
  if (gone) {
    suspect_relatives(*stored);
  } else if (!stored->metadata().owner_references.empty()) {
    suspects_.insert(stored->subject());
  }
  return stored;
}

}  // namespace oncue
