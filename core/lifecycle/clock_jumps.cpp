#include "core/lifecycle/clock_jumps.hpp"

#include <algorithm>

#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/quota_history.hpp"

namespace oncue {
namespace {

struct TimerStamp {
  /// Null if the timer is not running.
  Time* time = nullptr;
  /// The timestamp is not moved past this. Another program may have written it after the jump, and moving it
  /// would then put a start in the future.
  Time latest = Time::max();
};

std::array<TimerStamp, 5> timer_stamps(WorkloadStatus& status, const Configuration& configuration, Time now) {
  const auto start = [&](std::string_view type, bool running) {
    const auto at = std::ranges::find(status.conditions, type, &Condition::type);
    return TimerStamp{running && at != status.conditions.end() ? &at->last_transition_time : nullptr,
                      as_stored(now)};
  };
  const bool runs = status.admitted() && !status.finished();
  const bool expires = status.finished() && configuration.object_retention_policies.workloads.after_finished;
  auto& backoff_end = status.requeue_state.requeue_at;
  return {start(names::admitted, runs), start(names::pods_ready, runs), start(names::preemption_notice, runs),
          start(names::finished, expires), TimerStamp{backoff_end ? &*backoff_end : nullptr}};
}

/// The end of a notice is in its message, and moves as its timestamp has.
void move_notice(const Workload& workload, WorkloadStatus& moved) {
  auto notice = preemption_notice_in(workload.status);
  if (!notice) return;
  auto& condition = *std::ranges::find(moved.conditions, names::preemption_notice, &Condition::type);
  notice->stop += condition.last_transition_time -
                  find_condition(workload.status.conditions, names::preemption_notice)->last_transition_time;
  condition.message = as_condition(*notice).message;
}

}  // namespace

std::optional<WorkloadStatus> ClockJumps::moved_timers(const Workload& workload,
                                                       const Configuration& configuration, Time now) {
  const auto key = workload.metadata.key();
  for (auto at = owed_.lower_bound(key); at != owed_.end() && at->first == key; at = owed_.erase(at)) {
    auto& [jump, before] = at->second;
    auto status = workload.status;
    const auto stamps = timer_stamps(status, configuration, now);
    if (!before) {
      std::ranges::transform(stamps, before.emplace().begin(),
                             [](const TimerStamp& each) { return each.time ? *each.time : Time(); });
    }
    for (std::size_t index = 0; index < stamps.size(); ++index) {
      const auto& [time, latest] = stamps.at(index);
      if (time && *time == before->at(index))
        *time = std::min(*time + std::chrono::round<Seconds>(jump), latest);
    }
    if (status == workload.status) continue;
    move_notice(workload, status);
    pin_quota_history(workload, status, now);
    return status;
  }
  return std::nullopt;
}

}  // namespace oncue
