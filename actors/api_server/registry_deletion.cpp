// Deletion and garbage collection. Both happen in the transaction of the write that causes them, so a crash
// leaves neither half done.
#include <algorithm>

#include "actors/api_server/registry.hpp"
#include "core/common/lookup.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/model/cluster.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/defined_kinds.hpp"

namespace oncue {
namespace {

constexpr auto foreground_finalizer = "foregroundDeletion";
constexpr std::size_t most_old_events = 10'000;
/// Further Events are kept for a while, so that those of a burst can all be read.
constexpr std::size_t most_events = 100'000;
constexpr std::chrono::minutes further_events_kept_for{10};

bool awaits_dependents(const Metadata& metadata) {
  return metadata.deletion_timestamp && contains(metadata.finalizers, foreground_finalizer);
}

/// There is no kubelet, so a Pod gets no grace period, unless it has a finalizer other than oncue's. That
/// finalizer then plays the kubelet's part.
Seconds grace_of(const Stored& stored, std::optional<std::int64_t> asked) {
  const auto pod = Change{stored.object}.as<Pod>();
  const auto is_foreign = [](const std::string& finalizer) { return finalizer != names::managed; };
  if (!pod || pod->ended() || std::ranges::none_of(pod->metadata.finalizers, is_foreign)) return {};
  return asked ? bounded_grace(*asked) : grace_period(pod->spec);
}

Subject owner_subject(const Kind& kind, const OwnerReference& owner, const Metadata& dependent) {
  return {lasting_name(kind.name), {kind.namespaced ? dependent.namespace_ : "", owner.name}};
}

template <class Unwanted>
void erase_items(Json& metadata, const char* list, Unwanted unwanted) {
  auto& items = metadata[list];
  items.erase(std::remove_if(items.begin(), items.end(), unwanted), items.end());
  if (items.empty()) metadata.erase(list);
}

}  // namespace

const Kind* Registry::kind_of(const OwnerReference& owner) const {
  const auto* kind = database_.kind_named(qualified_kind(owner.api_version, owner.kind));
  return kind && owner.api_version.starts_with(kind->group.empty() ? "v1" : kind->group + "/") ? kind : nullptr;
}

Ref<Stored> Registry::rewrite(const Stored& stored, Json document) {
  document["metadata"]["resourceVersion"] = version_text(database_.next_version());
  auto next = Stored::make(*stored.kind, document, decode(stored.kind->name, document));
  const bool gone = next->metadata().deletion_timestamp && may_vanish(*next);
  database_.put(next, gone);
  if (gone) suspect_relatives(*next);
  return gone ? nullptr : next;
}

Ref<Stored> Registry::remove(const Ref<Stored>& stored, Propagation propagation,
                             std::optional<std::int64_t> grace_seconds) {
  const auto& metadata = stored->metadata();
  const bool is_namespace = stored->kind->name == Namespace::kind;
  if (metadata.deletion_timestamp) return stored;
  const auto dependents = database_.dependents(metadata.uid);
  auto document = stored->document();
  const auto grace = grace_of(*stored, grace_seconds);
  document["metadata"]["deletionTimestamp"] = format_time(environment_.now() + grace);
  document["metadata"]["deletionGracePeriodSeconds"] = grace.count();
  document["metadata"]["generation"] = metadata.generation + 1;
  if (is_namespace) document["status"]["phase"] = "Terminating";
  if (propagation == Propagation::Foreground && !dependents.empty())
    document["metadata"]["finalizers"].push_back(foreground_finalizer);
  auto lingering = rewrite(*stored, std::move(document));
  for (const auto& dependent : dependents) {
    if (propagation == Propagation::Orphan && dependent != stored) {
      auto orphan = dependent->document();
      erase_items(orphan["metadata"], "ownerReferences",
                  [&](const Json& owner) { return owner["uid"] == metadata.uid; });
      rewrite(*dependent, std::move(orphan));
    }
    suspects_.insert(dependent->subject());
  }
  if (lingering) suspects_.insert(lingering->subject());
  for (const auto& content : contents_of(*stored, SIZE_MAX)) {
    // A definition's objects are deleted in the foreground. Once their kind is no longer served, `is_abandoned`
    // could not tell that they are gone, and their dependents would stay.
    remove(content, stored->kind->name == definition_kind ? Propagation::Foreground : Propagation::Background);
  }
  return lingering;
}

bool Registry::may_vanish(const Stored& stored) const {
  return stored.metadata().finalizers.empty() && contents_of(stored, 1).empty();
}

std::vector<Ref<Stored>> Registry::contents_of(const Stored& holder, std::size_t most) const {
  std::vector<Ref<Stored>> contents;
  if (const auto* kind = database_.kind_defined_by(holder)) {
    const auto& table = database_.table(kind->name);
    for (auto at = table.begin(); at != table.end() && contents.size() < most; ++at)
      contents.push_back(at->second);
  }
  if (holder.kind->name != Namespace::kind) return contents;
  const auto& namespace_name = holder.metadata().name;
  for (const auto* kind : database_.kinds()) {
    const auto& table = database_.table(kind->name);
    for (auto at = table.lower_bound({namespace_name});
         at != table.end() && at->first.namespace_ == namespace_name && contents.size() < most; ++at) {
      contents.push_back(at->second);
    }
  }
  return contents;
}

void Registry::suspect_relatives(const Stored& stored) {
  const auto& metadata = stored.metadata();
  for (const auto& dependent : database_.dependents(metadata.uid)) suspects_.insert(dependent->subject());
  for (const auto& owner : metadata.owner_references) {
    if (const auto* kind = kind_of(owner)) suspects_.insert(owner_subject(*kind, owner, metadata));
  }
  if (stored.kind->namespaced) suspects_.insert({Namespace::kind, {.name = metadata.namespace_}});
  if (stored.kind->types) suspects_.insert({definition_kind, {.name = stored.kind->resource()}});
}

bool Registry::is_abandoned(const Stored& stored) const {
  const auto& owners = stored.metadata().owner_references;
  return !owners.empty() && std::ranges::all_of(owners, [&](const OwnerReference& owner) {
    const auto* kind = kind_of(owner);
    if (!kind) return false;
    const auto found = database_.find(owner_subject(*kind, owner, stored.metadata()));
    return !found || found->metadata().uid != owner.uid || awaits_dependents(found->metadata());
  });
}

void Registry::collect(const Ref<Stored>& stored) {
  const auto& metadata = stored->metadata();
  if (!metadata.deletion_timestamp) {
    const bool permanent = stored->subject() == Subject{Namespace::kind, {.name = "default"}};
    if (!permanent && is_abandoned(*stored)) remove(stored, Propagation::Background);
  } else if (may_vanish(*stored)) {
    rewrite(*stored, stored->document());
  } else if (awaits_dependents(metadata)) {
    const auto blocks = [&](const Stored& dependent) {
      return std::ranges::any_of(dependent.metadata().owner_references, [&](const OwnerReference& owner) {
        return owner.uid == metadata.uid && owner.block_owner_deletion == true && is_abandoned(dependent);
      });
    };
    if (database_.any_dependent(metadata.uid, blocks)) return;
    auto document = stored->document();
    erase_items(document["metadata"], "finalizers",
                [](const Json& each) { return each == foreground_finalizer; });
    rewrite(*stored, std::move(document));
  }
}

void Registry::collect_garbage() {
  for (; events_.size() > most_old_events; events_.pop_front()) {
    const auto event = database_.find({Event::kind, events_.front()});
    if (!event) continue;
    const auto age = environment_.now() - event->metadata().creation_timestamp;
    if (events_.size() <= most_events && age < further_events_kept_for) break;
    remove(event, Propagation::Background);
  }
  while (!suspects_.empty()) {
    if (const auto stored = database_.find(suspects_.extract(suspects_.begin()).value())) collect(stored);
  }
}

}  // namespace oncue
