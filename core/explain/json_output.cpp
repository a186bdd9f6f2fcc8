#include "core/explain/json_output.hpp"

#include <array>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

Json room_json(const ResourceFit& room, const Naming& naming) {
  auto holders = Json::array();
  for (const auto& holder : room.holders) {
    if (!naming.shows(holder.workload)) continue;
    holders.push_back({{"workload", holder.workload.text()},
                       {"title", naming.title_of(holder.workload)},
                       {"clusterQueue", holder.cluster_queue},
                       {"amount", holder.amount.text()},
                       {"priority", holder.priority},
                       {"notPreemptedBecause", holder.why_not_preemptible}});
  }
  const auto team_json = [](const Team& team) {
    return Json{{"clusterQueue", team.cluster_queue}, {"amount", team.amount.text()}};
  };
  return {{"resource", room.resource},
          {"requested", room.requested.text()},
          {"available", std::max(room.available, Quantity{}).text()},
          {"overLimit", excess({}, room.available).text()},
          {"shortfall", room.shortfall().text()},
          {"limit",
           {{"field", room.by_borrowing_limit ? "borrowingLimit" : "quota"},
            {"amount", room.limit.text()},
            {"kind", room.bound_by.kind},
            {"name", room.bound_by.key.name}}},
          {"teams", each_of(room.teams(), team_json)},
          {"holders", std::move(holders)}};
}

Json shown_keys(const std::vector<Key>& keys, const Naming& naming) {
  auto shown = Json::array();
  for (const auto& key : keys) {
    if (naming.shows(key)) shown.push_back(key.text());
  }
  return shown;
}

Json start_json(const Explanation& explanation, const Naming& naming) {
  if (explanation.phase != Phase::Waiting) return nullptr;
  const auto start = explanation.forecast ? explanation.forecast->start : std::nullopt;
  return {{"time", time_or_null(start)},
          {"unknownBecause", start ? "" : why_no_start(explanation, naming)},
          {"assumptions", assumptions_of(explanation)}};
}

Json promise_json(const std::optional<reason::StartPromise>& promise, const Naming& naming) {
  if (!promise) return nullptr;
  return {{"time", time_or_null(promise->start)},
          {"assured", promise->start != never && promise->kind == reason::StartPromise::Kind::Assured},
          {"waitsFor",
           promise->awaited && naming.shows(*promise->awaited) ? Json(promise->awaited->text()) : Json()}};
}

Json eviction_json(const std::optional<Eviction>& eviction, const Naming& naming) {
  if (!eviction) return nullptr;
  return {{"time", time_or_null(eviction->time)},
          {"quotaReleased", time_or_null(eviction->released)},
          {"reason", eviction->reason},
          {"message", naming.censored(eviction->message)},
          {"for", preemptor_of(*eviction, naming)},
          {"count", eviction->count}};
}

Json dispatch_json(const Explanation& explanation, const Naming& naming) {
  static constexpr std::array stages{"offered", "starting", "running", "stopping", "finished"};
  const auto& place = explanation.whereabouts;
  if (!place) return nullptr;
  const auto note_json = [&](const WorkerNote& note) {
    return Json{{"clusters", note.clusters}, {"why", naming.censored(note.why)}};
  };
  return {
      {"stage", stages.at(static_cast<std::size_t>(place->stage))},
      {"cluster", place->worker.name},
      {"nominated", explanation.workload->status.nominated_cluster_names},
      {"notes", each_of(place->notes, note_json)},
      {"fenced", place->is_fenced ? Json(*place->is_fenced) : Json()},
      {"unreachableSince", time_or_null(place->is_worker_lost() ? place->worker.since : std::nullopt)},
      {"givenUpAt", time_or_null(explanation.is_configuration_guessed ? std::nullopt : place->given_up_at)}};
}

Json copy_json(const Workload& workload) {
  if (!is_copy(workload.metadata)) return nullptr;
  return {{"origin", value_of(workload.metadata.labels, names::origin_label)},
          {"leaseEnds", time_or_null(lease_expiry(workload))}};
}

/// Whether its LocalQueue or ClusterQueue is missing, stopped or inactive, and so keeps it waiting.
Json queue_closed_json(const Explanation& explanation, const Catalog& catalog) {
  if (explanation.phase != Phase::Waiting || explanation.visibility == Visibility::Status) return nullptr;
  const auto queue = value_of(catalog.cluster_queues, Key{.name = explanation.cluster_queue});
  return !queue || catalog.inactivity(*queue) ||
         catalog.closed({explanation.key().namespace_, explanation.workload->spec.queue_name});
}

}  // namespace

Json as_json(const Explanation& explanation, const Naming& naming, Time now) {
  static constexpr std::array outlooks{"starts", "waits", "neverFits", "unknown"};
  const auto flavor_json = [&](const FlavorOutlook& outlook) {
    return Json{{"name", outlook.flavor},
                {"mismatch", outlook.mismatch},
                {"resources",
                 each_of(outlook.rooms, [&](const ResourceFit& room) { return room_json(room, naming); })}};
  };
  const auto budget_json = [](const BudgetShortfall& each) {
    return Json{{"name", each.budget->metadata.name},
                {"resource", each.resource},
                {"neededHours", each.needed.approximate() / 3600},
                {"remainingHours", each.remaining.approximate() / 3600}};
  };
  const auto paragraph_json = [](const Paragraph& each) {
    return Json{{"heading", each.heading}, {"lines", each.lines}};
  };
  const auto summary = summary_of(explanation, naming, now);
  const bool is_known = explanation.visibility == Visibility::Whole || !explanation.never_fits.empty();
  const auto& timeout = explanation.pods.timeout;
  return {
      {"workload", explanation.key().text()},
      {"title", naming.view.title_of(explanation.key())},
      {"state", name_of(explanation.phase)},
      {"outlook", outlooks.at(static_cast<std::size_t>(prognosis_of(explanation, now)))},
      {"what", summary.what},
      {"why", summary.why},
      {"when", summary.when},
      {"localQueue", explanation.workload->spec.queue_name},
      {"clusterQueue", explanation.cluster_queue},
      {"position", explanation.position > 0 ? Json(explanation.position) : Json()},
      {"lineLength", explanation.pending_count},
      {"reasons", reasons_of(explanation, naming)},
      {"flavors", each_of(explanation.lacks.flavors, flavor_json)},
      {"budgets", each_of(explanation.lacks.budgets, budget_json)},
      {"fitsNow", is_known ? Json(explanation.fits_now) : Json()},
      {"queueClosed", queue_closed_json(explanation, naming.view.catalog)},
      {"preempts", !explanation.victims.empty() || !explanation.shrunk.empty()},
      {"wouldPreempt", shown_keys(explanation.victims, naming)},
      {"wouldShrink", shown_keys(explanation.shrunk, naming)},
      {"stopping", shown_keys(explanation.stopping, naming)},
      {"neverFits", is_known ? Json(!explanation.never_fits.empty()) : Json()},
      {"remedies", each_of(explanation.remedies, [&](const Remedy& each) { return describe(each, naming); })},
      {"notSeen", explanation.notes},
      {"start", start_json(explanation, naming)},
      {"promise", promise_json(explanation.promise, naming)},
      {"protectedUntil", time_or_null(explanation.times.protected_until)},
      {"protectedFromOtherQueuesUntil", time_or_null(explanation.times.protected_from_others_until)},
      {"preemptionTime", time_or_null(explanation.times.stops_at)},
      {"readyBy", timeout && !explanation.is_configuration_guessed ? time_or_null(timeout->deadline) : Json()},
      {"eviction", eviction_json(explanation.eviction, naming)},
      {"dispatch", dispatch_json(explanation, naming)},
      {"copy", copy_json(*explanation.workload)},
      {"text", each_of(in_words(explanation, naming, now), paragraph_json)}};
}

Json as_json(const Summary& summary) {
  const Json opening{{"heading", summary.what},
                     {"lines", Json::array({"Why: " + summary.why, "When: " + summary.when})}};
  return {{"state", "unqueued"}, {"outlook", "waits"},   {"what", summary.what},
          {"why", summary.why},  {"when", summary.when}, {"text", Json::array({opening})}};
}

Json as_json(const std::vector<HistoryEntry>& history, const Naming& naming) {
  return each_of(history, [&](const HistoryEntry& entry) {
    return Json{{"time", format_time(entry.time)},
                {"what", entry.notice.reason},
                {"message", naming.censored(entry.notice.message)}};
  });
}

}  // namespace oncue
