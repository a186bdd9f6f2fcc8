#pragma once

#include <deque>
#include <random>
#include <set>

#include "actors/api_server/api_error.hpp"
#include "actors/api_server/database.hpp"
#include "actors/api_server/field_managers.hpp"
#include "actors/support/environment.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/validation/admission.hpp"

namespace oncue {

enum class FieldValidation { Ignore, Warn, Strict };

struct WriteOptions {
  Writer writer;
  bool dry_run = false;
  FieldValidation validation = FieldValidation::Warn;
  /// The write is a server-side apply, which has already updated the document's managedFields.
  bool applied = false;
  /// The write is to the scale subresource. As with admission webhooks in Kubernetes, the rules for queued jobs
  /// do not see it.
  bool scales = false;
  /// Collects warnings for the client. Null to drop them.
  std::vector<std::string>* warnings = nullptr;
  /// Empty for a controller's write.
  std::optional<Requester> requester;
};

enum class Propagation { Background, Foreground, Orphan };

/// Throws the ApiError that a request to delete the object must get, if any.
void check_removal(const Stored& stored, const Json& preconditions);

/// Kubernetes' rules for creating, changing and deleting objects, garbage collection included. Every write to
/// the database goes through here. A refusal is an ApiError, and changes nothing.
class Registry {
 public:
  Registry(Database& database, const Environment& environment, std::uint64_t seed);

  Ref<Stored> create(const Kind& kind, Json document, const WriteOptions& options);
  /// `before` is the document of `stored`. Returns `stored` itself if nothing changes.
  Ref<Stored> update(const Ref<Stored>& stored, const Json& before, Json document, const WriteOptions& options);
  /// A quicker `update` for a controller's status write. Returns false, having done nothing, if `update` is
  /// needed.
  bool set_status(const Stored& stored, const Object& wanted);
  /// Returns the object if it still exists, terminating, and else null.
  Ref<Stored> remove(const Ref<Stored>& stored, Propagation propagation,
                     std::optional<std::int64_t> grace_seconds = std::nullopt);

  /// Deletes what the writes so far have left without an owner or a namespace, and the oldest surplus Events.
  void collect_garbage();

 private:
  Object admit(const Kind& kind, Json& document, const Stored* stored, const Json& before,
               const WriteOptions& options);
  Ref<Stored> save(const Kind& kind, const Json& document, Object object, bool dry_run);
  /// A write by the server itself, which skips validation.
  Ref<Stored> rewrite(const Stored& stored, Json document);
  bool may_vanish(const Stored& stored) const;
  /// Up to `most` of the objects in a Namespace, or of a CustomResourceDefinition's kind.
  std::vector<Ref<Stored>> contents_of(const Stored& holder, std::size_t most) const;
  /// Null if the owner is of a kind that this server does not serve.
  const Kind* kind_of(const OwnerReference& owner) const;
  void check_name_is_free(const Json& definition, Findings& findings) const;
  bool is_abandoned(const Stored& stored) const;
  void collect(const Ref<Stored>& stored);
  void suspect_relatives(const Stored& stored);
  std::string random_text(std::string_view alphabet, std::size_t length);

  Database& database_;
  const Environment& environment_;
  JobKinds job_kinds_{environment_.configuration};
  std::mt19937_64 random_;
  std::set<Subject> suspects_;
  /// Oldest first.
  std::deque<Key> events_;
};

}  // namespace oncue
