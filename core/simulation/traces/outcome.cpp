#include "core/simulation/traces/outcome.hpp"

#include <cmath>
#include <numeric>

#include "core/common/lookup.hpp"
#include "core/explain/job_list.hpp"

namespace oncue {
namespace {

double in_hours(Duration span) { return std::chrono::duration<double, std::ratio<3600>>(span).count(); }

bool still_waits(const JobHistory& job) {
  return !job.finish && (job.attempts.empty() || job.attempts.back().end);
}

Duration whole_wait(const JobHistory& job, const Yardstick& yardstick) {
  if (!still_waits(job)) return job.wait().value_or(Duration{});
  const auto since = job.attempts.empty() ? job.submit : *job.attempts.back().end;
  return job.wait().value_or(Duration{}) + std::max(yardstick.end - since, Duration{});
}

void count_job(const JobHistory& job, const Yardstick& yardstick, JobTotals& totals) {
  ++totals.jobs;
  totals.unfinished += job.finish ? 0 : 1;
  totals.never_started += job.attempts.empty() && !job.finish ? 1 : 0;
  totals.timed_out += job.timed_out ? 1 : 0;
  totals.evictions += job.evictions();
  const auto wait = totals.waits.sorted.emplace_back(whole_wait(job, yardstick));
  if (still_waits(job)) totals.waits.open.push_back(wait);
  for (const auto& attempt : job.attempts) {
    if (!attempt.end) continue;
    const auto hours =
        value_of(*attempt.usage, yardstick.resource).approximate() * in_hours(*attempt.end - attempt.admitted);
    if (attempt.evicted && attempt.start) totals.lost += *attempt.end - *attempt.start;
    if (attempt.evicted) totals.lost_hours += hours;
    if (!attempt.evicted && job.timed_out) totals.timed_out_hours += hours;
  }
}

std::int64_t size_class_of(const JobHistory& job, const Yardstick& yardstick) {
  const auto amount = value_of(*job.request, yardstick.resource);
  std::int64_t largest = amount.is_zero() ? 0 : 1;
  while (Quantity::of(largest) < amount && largest < INT64_MAX / 4) largest *= 4;
  return largest;
}

std::optional<double> fairness_of(const Playback& playback, const Yardstick& yardstick) {
  // By ClusterQueue: the hours that were of use, and all hours.
  std::map<std::string, std::pair<double, double>> hours;
  for (const auto& job : playback.histories) {
    auto& [useful, all] = hours[job.cluster_queue];
    all += in_hours(whole_wait(job, yardstick));
    for (const auto& attempt : job.attempts) {
      const auto held = in_hours(attempt.end.value_or(yardstick.end) - attempt.admitted);
      useful += attempt.evicted || job.timed_out ? 0 : held;
      all += held;
    }
  }
  double sum = 0;
  double squares = 0;
  for (const auto& [queue, each] : hours) {
    const auto share = each.second > 0 ? each.first / each.second : 1;
    sum += share;
    squares += share * share;
  }
  if (hours.size() < 2 || squares == 0) return std::nullopt;
  return sum * sum / (static_cast<double>(hours.size()) * squares);
}

void add_use(const Attempt& attempt, const Yardstick& yardstick, std::size_t periods,
             std::map<std::string, UseCurve>& curves) {
  const auto length = static_cast<double>(std::max(yardstick.end - yardstick.begin, Duration(1)).count());
  const auto position = [&](Duration time) {
    return std::clamp(static_cast<double>((time - yardstick.begin).count()) / length, 0.0, 1.0) *
           static_cast<double>(periods);
  };
  const auto from = position(attempt.admitted);
  const auto to = position(attempt.end.value_or(yardstick.end));
  for (const auto& [resource, amount] : *attempt.usage) {
    auto& used = curves[resource].used;
    used.resize(periods);
    for (auto period = static_cast<std::size_t>(from); static_cast<double>(period) < to; ++period) {
      const auto start = static_cast<double>(period);
      used[period] += amount.approximate() * (std::min(to, start + 1) - std::max(from, start));
    }
  }
}

void measure_use(const Playback& playback, const Yardstick& yardstick, std::size_t periods,
                 RunOutcome& outcome) {
  auto& use = outcome.use;
  for (const auto& job : playback.histories) {
    for (const auto& attempt : job.attempts)
      add_use(attempt, yardstick, periods, use[{ClusterQueue::kind, {.name = job.cluster_queue}}]);
  }
  const auto parent_of = [](const QuotaBranch& branch) {
    return Subject{Cohort::kind, {.name = branch.parent}};
  };
  for (auto index = playback.branches.size(); index-- > 0;) {
    const auto* branch = &playback.branches[index];
    for (const auto& [resource, quota] : branch->quota) use[branch->subject][resource].quota = quota;
    for (auto& [resource, curve] : use[branch->subject]) {
      curve.used.resize(periods);
      if (branch->parent.empty()) continue;
      auto& total = use[parent_of(*branch)][resource].used;
      total.resize(periods);
      std::ranges::transform(total, curve.used, total.begin(), std::plus{});
    }
  }
  UseCurve all{std::vector<double>(periods)};
  for (const auto& branch : playback.branches) {
    for (auto& [resource, curve] : use[branch.subject]) {
      if (branch.parent.empty() && resource == yardstick.resource) {
        all.quota += curve.quota;
        std::ranges::transform(all.used, curve.used, all.used.begin(), std::plus{});
      } else if (!branch.parent.empty() && curve.quota.is_zero()) {
        const auto& above = use[parent_of(branch)][resource];
        curve.quota = above.quota;
        curve.quota_of = above.quota_of.empty() ? branch.parent : above.quota_of;
      }
    }
  }
  if (!all.quota.is_zero()) outcome.total_use = all.mean_share();
}

}  // namespace

Yardstick Yardstick::of(const std::vector<const Playback*>& runs) {
  Yardstick yardstick{runs.front()->begin, runs.front()->end};
  std::set<const Resources*> requests;
  for (const auto* run : runs) {
    yardstick.begin = std::min(yardstick.begin, run->begin);
    yardstick.end = std::max(yardstick.end, run->end);
    for (const auto& job : run->histories) requests.insert(job.request.get());
  }
  Resources all;
  for (const auto* request : requests) add(all, *request);
  yardstick.resource = main_resource_of(all);
  return yardstick;
}

std::optional<Waits::Quantile> Waits::at(double quantile) const {
  if (sorted.empty()) return std::nullopt;
  const auto rank = static_cast<std::size_t>(std::ceil(quantile * static_cast<double>(sorted.size()) - 1e-9));
  const auto wait = sorted[std::clamp<std::size_t>(rank, 1, sorted.size()) - 1];
  return {{wait, !open.empty() && open.front() <= wait}};
}

double UseCurve::mean_share() const {
  return std::accumulate(used.begin(), used.end(), 0.0) / static_cast<double>(used.size()) /
         quota.approximate();
}

RunOutcome outcome_of(const Playback& playback, const Yardstick& yardstick, std::size_t periods) {
  RunOutcome outcome{.fairness = fairness_of(playback, yardstick)};
  for (const auto& job : playback.histories) {
    for (auto* totals :
         {&outcome.all, &outcome.queues[job.cluster_queue], &outcome.sizes[size_class_of(job, yardstick)]})
      count_job(job, yardstick, *totals);
  }
  const auto sort_waits = [](JobTotals& totals) {
    std::ranges::sort(totals.waits.sorted);
    std::ranges::sort(totals.waits.open);
  };
  sort_waits(outcome.all);
  for (auto& [name, totals] : outcome.queues) sort_waits(totals);
  for (auto& [size, totals] : outcome.sizes) sort_waits(totals);
  measure_use(playback, yardstick, periods, outcome);
  return outcome;
}

}  // namespace oncue
