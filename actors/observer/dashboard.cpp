#include "actors/observer/dashboard.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/explanation.hpp"
#include "core/lifecycle/milestones.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_remembered = 20'000;
constexpr std::size_t page_size = 50;

Json row_for(const Workload& workload, std::size_t position, const ClusterView& view, Time now) {
  const auto* waiting = find_condition(workload.status.conditions, names::quota_reserved);
  return {{"namespace", workload.metadata.namespace_},
          {"name", workload.metadata.name},
          {"title", view.title_of(workload.metadata.key())},
          {"state", name_of(phase_of(workload))},
          {"position", position > 0 ? Json(position) : Json()},
          {"priority", workload.spec.priority.value_or(0)},
          {"created", format_time(workload.metadata.creation_timestamp)},
          {"reason", waiting && !workload.status.reserved()
                         ? waiting->message
                         : joined(in_words(running_times_of(view, workload, now), now), ". ")}};
}

}  // namespace

void History::observe(const Change& change, const ClusterView& view, Time now) {
  const auto workload = change.deleted ? nullptr : change.as<Workload>();
  const auto* known = workload ? lookup(view.workloads, workload->metadata.key()) : nullptr;
  if (!known || known->workload->metadata.uid != workload->metadata.uid) return;
  for (auto& notice : milestones(known->workload->status, workload->status)) {
    notice.message.resize(std::min<std::size_t>(notice.message.size(), 1024));
    entries_.push_back({workload->metadata.uid, now, std::move(notice)});
    if (entries_.size() > most_remembered) entries_.pop_front();
  }
}

Json History::of(const Workload& workload) const {
  std::multimap<Time, Notice> happened{{workload.metadata.creation_timestamp, {"Created"}}};
  auto remembered_from = Time::max();
  for (const auto& entry : entries_) {
    if (entry.uid != workload.metadata.uid) continue;
    happened.emplace(entry.time, entry.notice);
    remembered_from = std::min(remembered_from, as_stored(entry.time) - Seconds(1));
  }
  for (const auto& condition : workload.status.conditions) {
    if (condition.last_transition_time < remembered_from && condition.type != names::quota_history)
      happened.emplace(condition.last_transition_time,
                       Notice{condition.type + " is " + condition.status, condition.message});
  }
  auto entries = Json::array();
  for (const auto& [time, notice] : happened)
    entries.push_back({{"time", format_time(time)}, {"what", notice.reason}, {"message", notice.message}});
  return entries;
}

Json list_workloads(const RequestTarget& target, const ClusterView& view, Time now) {
  const auto queue = target.parameter("queue");
  std::map<Key, std::size_t> positions;
  for (const auto& pending : view.pending_in(queue))
    positions.emplace(pending.ticket.key, positions.size() + 1);
  const auto search = target.parameter("search");
  const auto state = target.parameter("state");
  const auto is_wanted = [&](const Key& key, const Workload& workload) {
    const auto own = view.cluster_queue_of(workload);
    return (queue.empty() ? !view.catalog.cluster_queues.contains({.name = own}) : own == queue) &&
           (state.empty() || state == name_of(phase_of(workload))) &&
           key.text().find(search) != std::string::npos;
  };
  std::multimap<std::pair<Phase, std::size_t>, const Workload*> found;
  for (const auto& [key, listed] : view.workloads) {
    const auto position = value_of(positions, key);
    if (is_wanted(key, *listed.workload))
      found.emplace(std::pair(phase_of(*listed.workload), position - 1), listed.workload.get());
  }
  auto rows = Json::array();
  auto at = std::next(found.begin(), static_cast<std::ptrdiff_t>(std::min<std::size_t>(
                                         target.number("offset").value_or(0), found.size())));
  for (; at != found.end() && rows.size() < page_size; ++at)
    rows.push_back(row_for(*at->second, at->first.second + 1, view, now));
  return {{"total", found.size()}, {"pageSize", page_size}, {"rows", std::move(rows)}};
}

Json list_budgets(const ClusterView& view) {
  auto rows = Json::array();
  for (const auto& [key, budget] : view.catalog.budgets) {
    for (const auto& [resource, hours] : budget->spec.hours) {
      rows.push_back({{"name", key.name},
                      {"resource", resource},
                      {"hours", hours.approximate()},
                      {"spent", spent_in(budget->status, resource).approximate() / 3600},
                      {"committed", committed_in(budget->status, resource).approximate() / 3600},
                      {"until", format_time(budget->status.period_end)}});
    }
  }
  return rows;
}

}  // namespace oncue
