#include "core/explain/timeline.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/time_facts.hpp"
#include "core/lifecycle/time_limits.hpp"

namespace oncue {

std::vector<TimelineRow> timeline_of(const ClusterView& view, const Viewer& viewer) {
  const auto end_of = [](const Workload& workload, Time start) {
    const auto left = time_limit_of(workload).left;
    return left ? later_by(start, *left) : never;
  };
  std::multimap<Time, std::pair<TimelineRow, std::optional<Key>>> promises;
  for (const auto& [key, listed] : view.workloads) {
    const auto promise = promise_of(*listed.workload);
    const auto queue = promise ? view.cluster_queue_of(*listed.workload) : "";
    if (queue.empty() || !viewer.uses(view.root_of(queue), view.catalog)) continue;
    const bool is_assured = promise->kind == reason::StartPromise::Kind::Assured;
    promises.emplace(
        promise->start,
        std::pair(
            TimelineRow{key, queue, is_assured ? TimelineRow::State::Promised : TimelineRow::State::Expected,
                        promise->start, end_of(*listed.workload, promise->start)},
            promise->awaited));
  }
  std::vector<TimelineRow> rows;
  std::set<Key> shown;
  for (const auto& [start, entry] : promises) {
    const auto& [row, awaited] = entry;
    const auto* running = awaited && shown.insert(*awaited).second ? lookup(view.workloads, *awaited) : nullptr;
    if (running && running->workload->status.admitted()) {
      const auto& status = running->workload->status;
      const auto since = if_true(status.conditions, names::admitted)->last_transition_time;
      rows.push_back({*awaited, status.admission->cluster_queue, TimelineRow::State::Running, since,
                      end_of(*running->workload, since)});
    }
    rows.push_back(row);
  }
  return rows;
}

}  // namespace oncue
