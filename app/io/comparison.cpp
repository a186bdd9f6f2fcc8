#include "app/io/comparison.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

std::string wait_cell(const JobTotals& totals, double quantile) {
  const auto found = totals.waits.at(quantile);
  return found ? (found->is_lower_bound ? "over " : "") + format_span(found->wait) : "-";
}

std::string percent(double share) { return fmt::format("{:.0f}%", share * 100); }

std::string use_cell(const std::map<std::string, UseCurve>& curves) {
  std::vector<std::string> parts;
  for (const auto& [resource, curve] : curves) {
    if (!curve.quota.is_zero())
      parts.push_back(fmt::format("{} {}{}", resource, percent(curve.mean_share()),
                                  curve.quota_of.empty() ? "" : " of cohort " + curve.quota_of));
  }
  return joined(parts, ", ");
}

std::string size_class_name(std::int64_t largest) {
  if (largest <= 1) return largest == 0 ? "none" : "up to 1";
  return fmt::format("over {}, up to {}", largest / 4, largest);
}

std::vector<std::string> wait_cells(std::string name, const JobTotals& totals) {
  return {std::move(name),        std::to_string(totals.jobs), std::to_string(totals.finished()),
          wait_cell(totals, 0.5), wait_cell(totals, 0.95),     wait_cell(totals, 1)};
}

}  // namespace

PolicyComparison::PolicyComparison(std::vector<Run> all, std::size_t periods) : runs(std::move(all)) {
  std::vector<const Playback*> playbacks;
  playbacks.reserve(runs.size());
  for (const auto& run : runs) playbacks.push_back(&run.playback);
  yardstick = Yardstick::of(playbacks);
  for (const auto& run : runs) outcomes.push_back(outcome_of(run.playback, yardstick, periods));
}

std::string PolicyComparison::mark(std::size_t run) const {
  if (runs.size() == 1) return {};
  return run == 0 ? "A" : "B";
}

Table PolicyComparison::overall() const {
  Table table;
  const auto add_row = [&](const std::string& heading, auto cell_of) {
    auto& row = table.emplace_back(1, heading);
    for (std::size_t run = 0; run < runs.size(); ++run) row.push_back(cell_of(outcomes[run], run));
  };
  using Outcome = const RunOutcome&;
  add_row("", [&](Outcome, std::size_t run) { return mark(run); });
  add_row("Finished", [](Outcome it, auto) { return fmt::format("{} of {}", it.all.finished(), it.all.jobs); });
  const bool has_timeouts = std::ranges::any_of(outcomes, [](Outcome it) { return it.all.timed_out > 0; });
  if (has_timeouts)
    add_row("Cut short by a time limit", [](Outcome it, auto) { return std::to_string(it.all.timed_out); });
  add_row("Never started", [](Outcome it, auto) { return std::to_string(it.all.never_started); });
  add_row("Median wait", [](Outcome it, auto) { return wait_cell(it.all, 0.5); });
  add_row("95th percentile", [](Outcome it, auto) { return wait_cell(it.all, 0.95); });
  add_row("Longest wait", [](Outcome it, auto) { return wait_cell(it.all, 1); });
  const auto& resource = yardstick.resource;
  if (!resource.empty())
    add_row(fmt::format("Use of all {} quota, over {}", resource, format_span(yardstick.end - yardstick.begin)),
            [](Outcome it, auto) { return it.total_use ? percent(*it.total_use) : "-"; });
  add_row("Fairness among queues, up to 1",
          [](Outcome it, auto) { return it.fairness ? fmt::format("{:.2f}", *it.fairness) : "-"; });
  add_row("Evictions", [](Outcome it, auto) { return std::to_string(it.all.evictions); });
  if (!resource.empty())
    add_row(fmt::format("Hours of {} lost to evictions", resource),
            [&](Outcome it, auto) { return format_hours(resource, it.all.lost_hours); });
  if (!resource.empty() && has_timeouts)
    add_row(fmt::format("Hours of {} lost to time limits", resource),
            [&](Outcome it, auto) { return format_hours(resource, it.all.timed_out_hours); });
  return table;
}

Table PolicyComparison::by_size() const {
  std::map<std::pair<std::int64_t, std::size_t>, std::vector<std::string>> rows;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [size, totals] : outcomes[run].sizes)
      rows[{size, run}] = wait_cells(size_class_name(size) + (runs.size() > 1 ? ": " + mark(run) : ""), totals);
  }
  Table table{{yardstick.resource.empty() ? "SIZE" : "SIZE IN " + yardstick.resource, "JOBS", "FINISHED",
               "MEDIAN WAIT", "95TH PERCENTILE", "LONGEST"}};
  for (auto& entry : rows) table.push_back(std::move(entry.second));
  return table;
}

Table PolicyComparison::by_queue() const {
  std::map<std::pair<Subject, std::size_t>, std::vector<std::string>> rows;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const auto& outcome = outcomes[run];
    const auto marked = [&](const std::string& name) {
      return runs.size() > 1 ? name + " " + mark(run) : name;
    };
    for (const auto& [name, totals] : outcome.queues) {
      const Subject queue{ClusterQueue::kind, {.name = name}};
      auto& row = rows[{queue, run}] = wait_cells(marked(name.empty() ? "(none)" : name), totals);
      row.insert(row.end(), {std::to_string(totals.evictions), format_span(totals.lost),
                             use_cell(value_of(outcome.use, queue))});
    }
    for (const auto& [subject, curves] : outcome.use) {
      if (subject.kind == Cohort::kind)
        rows[{subject, run}] = {marked(subject.key.name + "/"), "", "", "", "", "", "", "", use_cell(curves)};
    }
  }
  Table table{{"QUEUE", "JOBS", "FINISHED", "MEDIAN WAIT", "95TH PERCENTILE", "LONGEST", "EVICTIONS",
               "WORK LOST", "USE OF QUOTA"}};
  for (const auto kind : {Cohort::kind, ClusterQueue::kind}) {
    for (auto& [key, row] : rows) {
      if (key.first.kind == kind) table.push_back(std::move(row));
    }
  }
  return table;
}

std::vector<std::string> PolicyComparison::unfinished(std::size_t run) const {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> lines;
  std::size_t count = 0;
  for (const auto& history : runs[run].playback.histories) {
    if (history.finish || ++count > most_named) continue;
    const auto* ending = history.attempts.empty() ? "never ran" : "was evicted, and never ran again";
    const bool runs_on = !history.attempts.empty() && !history.attempts.back().end;
    lines.push_back(runs_on ? history.name + " has no known end, and still runs"
                            : fmt::format("{} {}: {}", history.name, ending, history.reason));
  }
  if (count > most_named)
    lines.push_back(fmt::format("and {} more did not finish; -o csv lists them", count - most_named));
  return lines;
}

}  // namespace oncue
