#include "core/explain/listings_json.hpp"

#include <array>

#include "core/common/lookup.hpp"
#include "core/explain/brief_reason.hpp"
#include "core/explain/json_output.hpp"
#include "core/explain/worker_words.hpp"

namespace oncue {
namespace {

/// Without the name of a workload that is not shown.
Json reference_to(const Key& workload, const Naming& naming) {
  Json json{{"title", naming.title_of(workload)}};
  if (naming.shows(workload)) json.update({{"namespace", workload.namespace_}, {"workload", workload.name}});
  return json;
}

Json job_json(const JobRow& row, const Naming& naming, bool has_workers) {
  Json json{{"title", row.title},
            {"namespace", row.key.namespace_},
            {"workload", row.workload ? Json(row.key.name) : Json()},
            {"state", row.workload ? name_of(row.phase) : "unqueued"},
            {"clusterQueue", row.cluster_queue},
            {"position", row.position > 0 ? Json(row.position) : Json()},
            {"user", row.user},
            {"created", format_time(row.created)},
            {"priority", row.priority},
            {"pods", row.pods},
            {"resource", row.resource},
            {"amount", row.amount.text()},
            {"expectedStart", time_or_null(row.expected_start)},
            {"neverFits", row.never_fits}};
  if (has_workers) json["cluster"] = "";
  if (!row.workload) {
    json.update({{"kind", row.kind},
                 {"job", row.key.name},
                 {"reason", row.kind == Pod::kind ? "PodsMissing" : "NoWorkload"}});
    return json;
  }
  const auto& status = row.workload->status;
  const auto* admitted = status.admitted() ? if_true(status.conditions, names::admitted) : nullptr;
  const auto* waiting =
      row.phase == Phase::Waiting ? find_condition(status.conditions, names::quota_reserved) : nullptr;
  const auto promise = promise_of(*row.workload);
  const auto reason = brief_reason(naming.view, *row.workload);
  json.update({{"localQueue", row.workload->spec.queue_name},
               {"reason", row.waits_when_idle && reason == "QuotaOrNodes" ? "Nodes" : reason},
               {"message", waiting ? naming.censored(waiting->message) : ""},
               {"started", admitted ? time_or_null(admitted->last_transition_time) : Json()},
               {"promisedStart", promise && promise->kind == reason::StartPromise::Kind::Assured
                                     ? time_or_null(promise->start)
                                     : Json()}});
  if (const auto place = whereabouts_of(naming.view, *row.workload))
    json.update({{"cluster", place->worker.name}, {"message", joined(worker_lines(*place, naming), "\n")}});
  if (is_never_dispatched(naming.view, *row.workload))
    json.update(
        {{"neverFits", true}, {"started", nullptr}, {"expectedStart", nullptr}, {"promisedStart", nullptr}});
  return json;
}

/// Other teams' workloads are added up.
Json placed_json(const Rack& rack, const Naming& naming) {
  std::map<std::pair<std::string, Key>, std::vector<const Rack::Placed*>> groups;
  for (const auto& each : rack.placed)
    groups[{each.cluster_queue, naming.shows(each.workload) ? each.workload : Key{}}].push_back(&each);
  return each_of(groups, [&](const auto& entry) {
    std::vector<Key> keys;
    Quantity amount;
    std::int64_t pods = 0;
    for (const auto* each : entry.second) {
      keys.push_back(each->workload);
      amount += each->amount;
      pods += each->pods;
    }
    auto json = reference_to(keys.front(), naming);
    json.update({{"title", naming.titles_of(keys)},
                 {"clusterQueue", entry.first.first},
                 {"pods", pods},
                 {"amount", amount.approximate()}});
    return json;
  });
}

}  // namespace

Json as_json(std::span<const JobRow> jobs, const Naming& naming) {
  const bool has_workers = is_manager(naming.view);
  return each_of(jobs, [&](const JobRow& row) { return job_json(row, naming, has_workers); });
}

Json as_json(const std::vector<WorkerHealth>& workers) {
  return each_of(workers, [](const WorkerHealth& worker) {
    const bool is_plain = worker.link == WorkerHealth::Link::Active || worker.link == WorkerHealth::Link::Gone;
    return Json{{"name", worker.name},
                {"state", name_of(worker.link)},
                {"since", time_or_null(worker.since)},
                {"reason", is_plain ? "" : worker.reason},
                {"offered", worker.offered},
                {"jobs", worker.held}};
  });
}

Json as_json(const std::vector<OverviewRow>& overview) {
  const auto amounts_json = [](const auto& entry) {
    const auto& [slot, amounts] = entry;
    const auto whole = std::max(amounts.quota, amounts.reserved);
    return Json{
        {"flavor", slot.first},
        {"resource", slot.second},
        {"quota", amounts.quota.text()},
        {"used", amounts.reserved.text()},
        {"borrowed", amounts.borrowed().text()},
        {"share",
         amounts.quota.is_zero() ? Json() : Json(amounts.reserved.approximate() / amounts.quota.approximate())},
        {"borrowedShare", whole.is_zero() ? 0 : amounts.borrowed().approximate() / whole.approximate()}};
  };
  return each_of(overview, [&](const OverviewRow& branch) {
    return Json{{"kind", branch.subject.kind},
                {"name", branch.subject.key.name},
                {"parent", branch.parent},
                {"depth", branch.depth},
                {"closed", branch.closed},
                {"waiting", branch.waiting()},
                {"inLine", branch.pending},
                {"backingOff", branch.backing_off},
                {"heldBack", branch.held_back},
                {"awaitingChecks", branch.awaiting_checks()},
                {"oldest", time_or_null(branch.oldest)},
                {"reserving", branch.reserving},
                {"running", branch.admitted},
                {"resources", each_of(branch.amounts, amounts_json)}};
  });
}

Json as_json(const std::vector<FlavorCapacity>& capacity) {
  return each_of(capacity, [](const FlavorCapacity& each) {
    return Json{{"flavor", each.flavor},
                {"resource", each.resource},
                {"quota", each.quota.text()},
                {"used", each.reserved.text()},
                {"nodes", each.nodes},
                {"allocatable", each.allocatable.text()},
                {"nodesInService", each.nodes_in_service},
                {"inService", each.in_service.text()},
                {"quotaExceedsNodes", !each.allocatable.is_zero() && each.quota > each.in_service}};
  });
}

Json as_json(const std::vector<Rack>& racks, const Naming& naming) {
  return each_of(racks, [&](const Rack& rack) {
    return Json{{"flavor", rack.flavor},
                {"name", joined(rack.path, "/")},
                {"resource", rack.resource},
                {"nodes", rack.nodes},
                {"nodesOut", rack.nodes_out},
                {"allocatable", rack.allocatable.approximate()},
                {"inService", rack.in_service.approximate()},
                {"placed", placed_json(rack, naming)}};
  });
}

Json as_json(const std::vector<TimelineRow>& timeline, const Naming& naming) {
  static constexpr std::array states{"running", "promised", "expected"};
  return each_of(timeline, [&](const TimelineRow& row) {
    auto json = reference_to(row.workload, naming);
    json.update({{"clusterQueue", row.cluster_queue},
                 {"state", states.at(static_cast<std::size_t>(row.state))},
                 {"from", time_or_null(row.from)},
                 {"until", time_or_null(row.until)}});
    return json;
  });
}

Json as_json(const UseSeries& series) {
  const auto sample_json = [](const UseSample& each) {
    return Json{{"time", format_time(each.time)}, {"used", each.used}, {"quota", each.quota}};
  };
  return each_of(series, [&](const auto& entry) {
    return Json{{"flavor", entry.first.flavor},
                {"resource", entry.first.resource},
                {"samples", each_of(entry.second, sample_json)}};
  });
}

Json queues_summary(const ClusterView& view, const Viewer& viewer) {
  auto overview = overview_of(view.catalog);
  count_waiting(overview, view);
  auto capacity = capacity_of(overview, view);
  restrict_to(viewer, view.catalog, overview, capacity);
  return {{"tree", as_json(overview)},
          {"flavors", as_json(capacity)},
          {"workers", viewer.namespaces ? Json::array() : as_json(workers_of(view))}};
}

}  // namespace oncue
