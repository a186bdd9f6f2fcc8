#include "core/explain/wording.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"
#include "core/explain/worker_words.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_teams_named = 5;
constexpr std::size_t most_holders_named = 3;

void describe_stopping(const Explanation& explanation, const Naming& naming, Time now,
                       std::vector<std::string>& lines) {
  std::vector<Key> terminating;
  for (const auto& key : explanation.stopping) {
    const auto stop = running_times_of(naming.view, *naming.view.workloads.at(key).workload, now).stops_at;
    if (!stop) {
      terminating.push_back(key);
    } else if (lines.size() < 2 * most_teams_named) {
      lines.push_back(fmt::format("Notice was given to {}, which runs until {}{}", naming.title_of(key),
                                  format_time(*stop),
                                  explanation.fits_now ? "" : ". What follows counts it as gone"));
    }
  }
  if (!terminating.empty() && !explanation.fits_now)
    lines.push_back(fmt::format("The pods of {} are stopping. What follows counts their quota as free",
                                naming.titles_of(terminating)));
}

Paragraph opening_of(const Explanation& explanation, const Naming& naming, Time now) {
  const auto summary = summary_of(explanation, naming, now);
  Paragraph opening{summary.what, {"Why: " + summary.why, "When: " + summary.when}};
  auto& lines = opening.lines;
  const auto& local_queue = explanation.workload->spec.queue_name;
  if (explanation.position > 0) {
    lines.push_back(
        fmt::format("It {} number {}{} in line in ClusterQueue {}, by way of LocalQueue {}",
                    explanation.is_supposed ? "would be" : "is", explanation.position,
                    explanation.pending_count > 0 ? fmt::format(" of {}", explanation.pending_count) : "",
                    explanation.cluster_queue, local_queue));
  } else if (!explanation.cluster_queue.empty()) {
    lines.push_back(
        fmt::format("Its ClusterQueue is {}, by way of LocalQueue {}", explanation.cluster_queue, local_queue));
  }
  if (const auto& ahead = explanation.ahead; !ahead.empty()) {
    const auto more = explanation.position - 1 - ahead.size();
    lines.push_back("Ahead of it: " + naming.titles_of(ahead) +
                    (more > 0 ? fmt::format(", then {} more", more) : ""));
  }
  if (explanation.waits_for_pods(now)) describe_stopping(explanation, naming, now, lines);
  auto times = explanation.times;
  if (!explanation.pods.are_unready && explanation.pods.failed_nodes.empty()) times.ends_by.reset();
  std::ranges::move(in_words(times, now), std::back_inserter(lines));
  if (const auto* over = if_true(explanation.workload->status.conditions, names::over_budget))
    lines.push_back(over->message);
  return opening;
}

std::string describe(const Team& team, const Naming& naming) {
  const auto opening = fmt::format("  {} is held in {} by ", team.amount.text(), team.cluster_queue);
  const auto& first = *team.holders.front();
  if (team.holders.size() == 1 && naming.shows(first.workload))
    return fmt::format("{}{}, of priority {}", opening, naming.title_of(first.workload), first.priority);
  std::vector<std::string> named;
  bool has_placeholder = false;
  for (const auto* holder : team.holders) {
    has_placeholder = has_placeholder || holder->workload.namespace_.empty();
    if (!naming.shows(holder->workload) || named.size() == most_holders_named) continue;
    auto entry = fmt::format("{} ({})", naming.title_of(holder->workload), holder->amount.text());
    if (!contains(named, entry)) named.push_back(std::move(entry));
  }
  const auto jobs = has_placeholder ? "jobs that you may not all see" : counted(team.holders.size(), "job");
  if (named.empty()) return opening + jobs;
  return fmt::format("{}{}{} {}", opening, jobs, named.size() == team.holders.size() ? ":" : ", among them",
                     listed_with_and(named));
}

void describe_holders(const ResourceFit& room, const Naming& naming, std::vector<std::string>& lines) {
  const auto teams = room.teams();
  Quantity rest;
  std::set<std::string> shields;
  for (std::size_t index = 0; index < teams.size(); ++index) {
    if (index < most_teams_named) {
      lines.push_back(describe(teams[index], naming));
    } else {
      rest += teams[index].amount;
    }
  }
  if (!rest.is_zero())
    lines.push_back(fmt::format("  {} is held in {}", rest.text(),
                                counted(teams.size() - most_teams_named, "other ClusterQueue")));
  for (const auto& holder : room.holders) {
    if (!holder.workload.namespace_.empty() && !holder.why_not_preemptible.empty() &&
        shields.size() < most_teams_named)
      shields.insert(holder.why_not_preemptible);
  }
  if (!shields.empty()) lines.push_back("  it may not preempt them: " + joined(shields, "; "));
}

void describe(const ResourceFit& room, std::vector<std::string>& lines) {
  const auto need = fmt::format("{}: needs {}", room.resource, room.requested.text());
  if (room.shortfall().is_zero())
    return lines.push_back(fmt::format("{}, and {} is free", need, room.available.text()));
  const auto limit =
      fmt::format("The limit is the {} of {} in {}", room.by_borrowing_limit ? "borrowingLimit" : "quota",
                  room.limit.text(), room.bound_by.text());
  if (room.requested > room.ceiling) {
    lines.push_back(fmt::format("{}, but even if nothing else ran, the queue could have only {}. {}", need,
                                room.ceiling.text(), limit));
  } else if (room.available < Quantity{}) {
    lines.push_back(fmt::format(
        "{}, and none is free. {}, and running work exceeds that by {}. So {} must be given back first", need,
        limit, (-room.available).text(), room.shortfall().text()));
  } else {
    lines.push_back(fmt::format("{}, and {} is free, so it is {} short. {}", need, room.available.text(),
                                room.shortfall().text(), limit));
  }
  if (!room.withheld.is_zero())
    lines.push_back(fmt::format("  {} more is unused, but kept back by lendingLimit", room.withheld.text()));
}

Paragraph remedies_of(const Explanation& explanation, const Naming& naming) {
  Paragraph remedies{explanation.never_fits.empty() ? "What would let it in"
                                                    : "It can never fit as things are"};
  if (!explanation.never_fits.empty())
    remedies.lines.push_back("Even with no other work: " + explanation.never_fits);
  for (const auto& remedy : explanation.remedies) {
    const bool first = &remedy == &explanation.remedies.front();
    remedies.lines.push_back(
        fmt::format("{} {}", first ? "The least change:" : "Or:", describe(remedy, naming)));
  }
  return remedies;
}

std::string assurance_of(const Explanation& explanation, const Naming& naming, Time now) {
  const auto& promise = explanation.promise;
  const auto& cause = explanation.cause;
  if (!promise && cause &&
      (std::holds_alternative<reason::OverBudget>(*cause) ||
       std::holds_alternative<reason::OverUserLimit>(*cause)))
    return "not assured: no room is kept for it, and workloads that come later may pass it";
  if (!promise) {
    const auto advice = how_to_get_a_promise(naming.view, explanation.cluster_queue, explanation.position == 1);
    return "not assured: workloads that come later may pass it" +
           (explanation.position > 0 ? ". " + advice : "");
  }
  const auto awaited = promise->awaited ? ". It waits for " + naming.title_of(*promise->awaited) : "";
  if (promise->start == never)
    return "not assured, though room is kept for it" + awaited + ", which has no known end";
  if (promise->start < now)
    return "overdue: room is kept for it, and was due at " + format_past(promise->start, now) + awaited;
  const auto start = format_upcoming(promise->start, now);
  if (promise->kind == reason::StartPromise::Kind::Assured)
    return "promised by " + start + ", at the latest" + awaited;
  return "not assured, but room is kept for it, which the time limits free by " + start + awaited;
}

Paragraph start_of(const Explanation& explanation, const Naming& naming, Time now) {
  Paragraph start{"Start time"};
  const auto time = explanation.forecast ? explanation.forecast->start : std::nullopt;
  if (time > now)
    start.lines = {format_upcoming(*time, now), "assuming that " + joined(assumptions_of(explanation), "; ")};
  if (!explanation.fits_now && (explanation.promise || time > now))
    start.lines.push_back(assurance_of(explanation, naming, now));
  return start;
}

Paragraph eviction_of(const Eviction& eviction, const Naming& naming, Time now) {
  Paragraph last{eviction.count == 1 ? "It was evicted"
                                     : fmt::format("It was evicted {} times. The last", eviction.count)};
  if (eviction.time) {
    last.lines.push_back("At: " + format_past(*eviction.time, now));
  } else if (eviction.released) {
    last.lines.push_back("It gave its quota back at " + format_past(*eviction.released, now));
  }
  const auto preemptor = preemptor_of(eviction, naming);
  last.lines.push_back(preemptor.empty()
                           ? fmt::format("Reason: {}{}{}", eviction.reason, eviction.reason.empty() ? "" : ". ",
                                         naming.censored(eviction.message))
                           : fmt::format("Reason: {}, for {}", eviction.reason, preemptor));
  return last;
}

}  // namespace

std::vector<std::string> assumptions_of(const Explanation& explanation) {
  if (!explanation.forecast || !explanation.forecast->start) return {};
  std::vector<std::string> assumptions{"nothing new arrives and no queue changes",
                                       "each job runs until its time limit",
                                       "pods start and stop, and checks pass, at once"};
  if (explanation.needs_worker)
    assumptions.emplace_back("the worker clusters, which are not seen, always have room");
  if (!explanation.stopping.empty())
    assumptions.emplace_back("pods that are terminating already take their whole grace period");
  if (const auto endless = explanation.forecast->endless.size(); endless > 0)
    assumptions.push_back(fmt::format("the {} without a limit keep running", endless));
  return assumptions;
}

std::vector<Paragraph> in_words(const Explanation& explanation, const Naming& naming, Time now) {
  std::vector<Paragraph> paragraphs{opening_of(explanation, naming, now)};
  if (explanation.is_never_dispatched) return paragraphs;
  std::ranges::move(worker_paragraphs(explanation, naming, now), std::back_inserter(paragraphs));
  for (const auto& each : explanation.lacks.budgets)
    paragraphs.push_back({"Budget " + each.budget->metadata.name, {describe(each)}});
  for (const auto& outlook : explanation.lacks.flavors) {
    auto& lines = paragraphs.emplace_back(Paragraph{"Flavor " + outlook.flavor}).lines;
    if (!outlook.mismatch.empty()) lines.push_back(outlook.mismatch);
    for (const auto& room : outlook.rooms) {
      describe(room, lines);
      if (room.requested <= room.ceiling && explanation.never_fits.empty())
        describe_holders(room, naming, lines);
    }
  }
  paragraphs.push_back(remedies_of(explanation, naming));
  paragraphs.push_back(start_of(explanation, naming, now));
  if (explanation.eviction) paragraphs.push_back(eviction_of(*explanation.eviction, naming, now));
  paragraphs.push_back({"Not seen", explanation.notes});
  std::erase_if(paragraphs, [](const Paragraph& each) { return each.lines.empty(); });
  return paragraphs;
}

}  // namespace oncue
