#include "core/explain/json_output.hpp"

namespace oncue {
namespace {

template <class List, class Convert>
Json each_of(const List& list, Convert convert) {
  auto all = Json::array();
  for (const auto& each : list) all.push_back(convert(each));
  return all;
}

Json time_or_null(const std::optional<Time>& time) { return time ? Json(format_time(*time)) : Json(); }

Json room_json(const ResourceFit& room, const ClusterView& view) {
  const auto holder_json = [&](const Holder& holder) {
    return Json{{"workload", holder.workload.text()},   {"title", view.title_of(holder.workload)},
                {"clusterQueue", holder.cluster_queue}, {"amount", holder.amount.text()},
                {"priority", holder.priority},          {"notPreemptedBecause", holder.why_not_preemptible}};
  };
  return {{"resource", room.resource},
          {"requested", room.requested.text()},
          {"available", std::max(room.available, Quantity{}).text()},
          {"shortfall", room.shortfall().text()},
          {"limit",
           {{"field", room.by_borrowing_limit ? "borrowingLimit" : "quota"},
            {"amount", room.limit.text()},
            {"kind", room.bound_by.kind},
            {"name", room.bound_by.key.name}}},
          {"holders", each_of(room.holders, holder_json)}};
}

}  // namespace

Json as_json(const Explanation& explanation, const ClusterView& view, const std::vector<Paragraph>& words) {
  const auto flavor_json = [&](const FlavorOutlook& outlook) {
    return Json{
        {"name", outlook.flavor},
        {"mismatch", outlook.mismatch},
        {"resources", each_of(outlook.rooms, [&](const ResourceFit& room) { return room_json(room, view); })}};
  };
  Json json{{"workload", explanation.workload.text()},
            {"title", explanation.title},
            {"state", name_of(explanation.phase)},
            {"localQueue", explanation.local_queue},
            {"clusterQueue", explanation.cluster_queue},
            {"position", explanation.position > 0 ? Json(explanation.position) : Json()},
            {"lineLength", explanation.pending_count},
            {"reasons", explanation.reasons},
            {"flavors", each_of(explanation.flavors, flavor_json)},
            {"budgets", each_of(explanation.budgets,
                                [](const BudgetShortfall& each) {
                                  return Json{{"name", each.budget->metadata.name},
                                              {"resource", each.resource},
                                              {"neededHours", each.needed.approximate() / 3600},
                                              {"remainingHours", each.remaining.approximate() / 3600}};
                                })},
            {"fitsNow", explanation.fits_now},
            {"wouldPreempt", each_of(explanation.victims, [](const Key& key) { return key.text(); })},
            {"stopping", each_of(explanation.stopping, [](const Key& key) { return key.text(); })},
            {"neverFits", !explanation.never_fits.empty()},
            {"remedies", each_of(explanation.remedies, [](const Remedy& remedy) { return remedy.text; })},
            {"notSeen", explanation.notes},
            {"start", nullptr},
            {"promise", nullptr},
            {"protectedUntil", time_or_null(explanation.times.protected_until)},
            {"protectedFromOtherQueuesUntil", time_or_null(explanation.times.protected_from_others_until)},
            {"preemptionTime", time_or_null(explanation.times.stops_at)},
            {"eviction", nullptr},
            {"text", each_of(words, [](const Paragraph& each) {
               return Json{{"heading", each.heading}, {"lines", each.lines}};
             })}};
  if (const auto& forecast = explanation.forecast) {
    json["start"] = {{"time", time_or_null(forecast->start)},
                     {"unknownBecause", forecast->why_unknown},
                     {"assumptions", forecast->assumptions}};
  }
  if (const auto& promise = explanation.promise) {
    json["promise"] = {
        {"time", promise->start == never ? Json() : Json(format_time(promise->start))},
        {"assured", promise->start != never && promise->kind == reason::StartPromise::Kind::Assured},
        {"waitsFor", promise->awaited ? Json(promise->awaited->text()) : Json()}};
  }
  if (const auto& eviction = explanation.eviction) {
    json["eviction"] = {{"time", time_or_null(eviction->time)},
                        {"reason", eviction->reason},
                        {"message", eviction->message},
                        {"for", eviction->for_whom},
                        {"count", eviction->count}};
  }
  return json;
}

Json as_json(const std::vector<OverviewRow>& overview) {
  const auto amounts_json = [](const auto& entry) {
    const auto& [slot, amounts] = entry;
    return Json{{"flavor", slot.first},
                {"resource", slot.second},
                {"quota", amounts.quota.text()},
                {"used", amounts.reserved.text()},
                {"borrowed", amounts.borrowed().text()},
                {"share", amounts.quota.is_zero()
                              ? Json()
                              : Json(amounts.reserved.approximate() / amounts.quota.approximate())}};
  };
  return each_of(overview, [&](const OverviewRow& branch) {
    return Json{{"kind", branch.subject.kind},
                {"name", branch.subject.key.name},
                {"parent", branch.parent},
                {"depth", branch.depth},
                {"closed", branch.closed},
                {"waiting", branch.pending},
                {"reserving", branch.reserving},
                {"running", branch.admitted},
                {"resources", each_of(branch.amounts, amounts_json)}};
  });
}

}  // namespace oncue
