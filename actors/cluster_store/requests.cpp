#include "actors/cluster_store/requests.hpp"

#include <fmt/core.h>

#include "core/schema/patches.hpp"
#include "core/schema/paths.hpp"

namespace oncue {
namespace {

/// The field manager that Kueue uses, so that oncue and Kueue can each remove fields that the other wrote.
constexpr auto status_manager = "kueue-admission";

std::string target_for(const Kind& kind, const Object& object, bool named, const char* subresource,
                       const char* field_manager) {
  auto key = metadata_of(object).key();
  if (!named) key.name.clear();
  return fmt::format("{}{}?timeout={}s&fieldManager={}", path_of(kind, key), subresource, write_limit.count(),
                     field_manager);
}

Json preconditions_of(const Object& object) {
  const auto& metadata = metadata_of(object);
  return {{"uid", metadata.uid},
          {"resourceVersion", std::to_string(static_cast<std::uint64_t>(metadata.resource_version))}};
}

HttpRequest patch_request(const Kind& kind, const Edit& edit, const Object& stored) {
  auto patch = patch_for(stored, edit);
  patch["metadata"]["resourceVersion"] = preconditions_of(stored)["resourceVersion"];
  return {"PATCH",
          target_for(kind, stored, true, edit.verb == Verb::SetStatus ? "/status" : "", names::field_manager),
          to_text(patch), "application/merge-patch+json"};
}

/// Null unless the edit is of a Workload's status.
Ref<Workload> workload_in(const Edit& edit) {
  return edit.verb == Verb::SetStatus ? Change{edit.object}.as<Workload>() : nullptr;
}

}  // namespace

HttpRequest read_request(const Kind& kind, const Object& object) {
  return {"GET", path_of(kind, metadata_of(object).key())};
}

HttpRequest write_request(const Kind& kind, const Edit& edit, const Object* stored) {
  if (!stored)
    return {"POST", target_for(kind, edit.object, false, "", names::field_manager),
            to_text(new_document(kind, edit.object))};
  if (edit.verb == Verb::Delete) {
    return {"DELETE", fmt::format("{}?timeout={}s", read_request(kind, *stored).target, write_limit.count()),
            to_text({{"propagationPolicy", "Background"}, {"preconditions", preconditions_of(*stored)}})};
  }
  const auto workload = workload_in(edit);
  if (!workload) return patch_request(kind, edit, *stored);
  const auto without_reclaimed = [](WorkloadStatus status) {
    status.reclaimable_pods.clear();
    remove_condition(status.conditions, names::quota_history);
    return status;
  };
  if (without_reclaimed(workload->status) == without_reclaimed(std::get<Ref<Workload>>(*stored)->status))
    return patch_request(kind, edit, *stored);
  auto applied = applied_status(*workload);
  applied["metadata"]["resourceVersion"] = preconditions_of(*stored)["resourceVersion"];
  return {"PATCH", target_for(kind, *stored, true, "/status", status_manager) + "&force=true", to_text(applied),
          "application/apply-patch+yaml"};
}

HttpRequest copy_request(const Kind& kind, const Edit& edit, const Object* stored) {
  return edit.verb == Verb::SetStatus ? patch_request(kind, edit, *stored) : write_request(kind, edit, stored);
}

std::optional<HttpRequest> leftover_patch(const Edit& edit, const Object& result) {
  const auto workload = workload_in(edit);
  if (!workload) return std::nullopt;
  auto wanted = *workload;
  const auto& got = std::get<Ref<Workload>>(result)->status;
  // The server orders merged lists its own way. A difference in order alone needs no patch.
  const auto take_order = [](auto& list, const auto& stored) {
    if (std::ranges::is_permutation(list, stored)) list = stored;
  };
  take_order(wanted.status.conditions, got.conditions);
  take_order(wanted.status.admission_checks, got.admission_checks);
  take_order(wanted.status.scheduling_stats.evictions, got.scheduling_stats.evictions);
  const Edit rest{Verb::SetStatus, share(std::move(wanted))};
  if (patch_for(result, rest).empty()) return std::nullopt;
  return patch_request(*find_kind(Workload::kind), rest, result);
}

HttpRequest event_request(const Record& record, Time now, std::uint64_t serial) {
  const auto unique = static_cast<std::uint64_t>(now.time_since_epoch().count()) << 16U | (serial & 0xffffU);
  return write_request(*find_kind(Event::kind), {Verb::Create, share(event_for(record, now, unique))}, nullptr);
}

Urgency urgency_of_copy(const Edit& edit) {
  const auto copy = Change{edit.object}.as<Workload>();
  return copy && !copy->status.reserved() ? Urgency::Normal : Urgency::High;
}

Urgency urgency_of(const Edit& edit, const Object* stored) {
  if (const auto workload = stored ? workload_in(edit) : nullptr) {
    const bool holds_quota = workload->status.reserved() || std::get<Ref<Workload>>(*stored)->status.reserved();
    return holds_quota ? Urgency::High : Urgency::Normal;
  }
  const auto kind = kind_of(edit.object);
  const bool of_queue = kind == ClusterQueue::kind || kind == LocalQueue::kind || kind == Cohort::kind;
  return of_queue ? Urgency::Low : Urgency::High;
}

}  // namespace oncue
