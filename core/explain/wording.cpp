#include "core/explain/wording.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_holders_named = 5;

std::string titles_of(const std::vector<Key>& workloads, const ClusterView& view) {
  std::vector<std::string> titles;
  titles.reserve(workloads.size());
  for (const auto& key : workloads) titles.push_back(view.title_of(key));
  return joined(titles, ", ");
}

void describe_stopping(const Explanation& explanation, const ClusterView& view, Time now,
                       std::vector<std::string>& lines) {
  std::vector<Key> terminating;
  for (const auto& key : explanation.stopping) {
    if (const auto stop = running_times_of(view, *view.workloads.at(key).workload, now).stops_at) {
      lines.push_back(fmt::format("{} has had notice, and runs until {}{}", view.title_of(key),
                                  format_time(*stop),
                                  explanation.fits_now ? "" : ". What follows counts it as gone"));
    } else {
      terminating.push_back(key);
    }
  }
  if (terminating.empty()) return;
  lines.push_back((explanation.fits_now ? "It waits for terminating pods to go, of "
                                        : "What follows counts as gone the terminating pods of ") +
                  titles_of(terminating, view));
}

Paragraph summary_of(const Explanation& explanation, const ClusterView& view, Time now) {
  static constexpr std::array states{"is waiting",     "has its quota, but may not start yet",
                                     "is running",     "is stopping",
                                     "is deactivated", "has finished"};
  Paragraph summary{
      fmt::format("{} {}", explanation.title, states.at(static_cast<std::size_t>(explanation.phase)))};
  const bool waits_for_pods = explanation.waits_for_pods(now);
  if (explanation.is_supposed && explanation.phase == Phase::Waiting)
    summary.heading = explanation.title +
                      (explanation.fits_now && !waits_for_pods ? " would be admitted now" : " would wait");
  auto& lines = summary.lines;
  if (explanation.position > 0) {
    lines.push_back(fmt::format(
        "It is number {}{} in line in ClusterQueue {}, by way of LocalQueue {}", explanation.position,
        explanation.pending_count > 0 ? fmt::format(" of {}", explanation.pending_count) : "",
        explanation.cluster_queue, explanation.local_queue));
  } else if (!explanation.cluster_queue.empty()) {
    lines.push_back(fmt::format("Its ClusterQueue is {}, by way of LocalQueue {}", explanation.cluster_queue,
                                explanation.local_queue));
  }
  if (const auto& ahead = explanation.ahead; !ahead.empty()) {
    const auto more = explanation.position - 1 - ahead.size();
    lines.push_back("Ahead of it: " + titles_of(ahead, view) +
                    (more > 0 ? fmt::format(", and {} more", more) : ""));
  }
  if (waits_for_pods) describe_stopping(explanation, view, now, lines);
  if (explanation.fits_now && !explanation.victims.empty()) {
    lines.push_back("It gets in by preempting " + titles_of(explanation.victims, view));
  } else if (explanation.fits_now && !waits_for_pods) {
    lines.emplace_back("It fits now");
  }
  std::ranges::copy_if(explanation.reasons, std::back_inserter(lines),
                       [](const auto& each) { return !each.empty(); });
  return summary;
}

void describe(const ResourceFit& room, const ClusterView& view, std::vector<std::string>& lines) {
  const auto free = std::max(room.available, Quantity{}).text();
  if (room.shortfall().is_zero())
    return lines.push_back(
        fmt::format("{}: needs {}, and {} is free", room.resource, room.requested.text(), free));
  lines.push_back(fmt::format(
      "{}: needs {}, and {} is free, so it is {} short. The limit is the {} of {} in {}", room.resource,
      room.requested.text(), free, room.shortfall().text(),
      room.by_borrowing_limit ? "borrowingLimit" : "quota", room.limit.text(), room.bound_by.text()));
  if (!room.withheld.is_zero())
    lines.push_back(fmt::format("  {} more is unused, but kept back by lendingLimit", room.withheld.text()));
  if (room.requested > room.ceiling)
    return lines.push_back(
        fmt::format("  even if nothing else ran, the queue could have only {}", room.ceiling.text()));
  Quantity rest;
  std::set<std::string> shields;
  for (std::size_t index = 0; index < room.holders.size(); ++index) {
    const auto& holder = room.holders[index];
    const bool is_seen = !holder.workload.namespace_.empty();
    if (is_seen && shields.size() < most_holders_named) shields.insert(holder.why_not_preemptible);
    if (index >= most_holders_named) {
      rest += holder.amount;
      continue;
    }
    lines.push_back(fmt::format("  {} is held in {} by {}{}", holder.amount.text(), holder.cluster_queue,
                                view.title_of(holder.workload),
                                is_seen ? fmt::format(", of priority {}", holder.priority) : ""));
  }
  if (!rest.is_zero())
    lines.push_back(
        fmt::format("  {} is held by {} others", rest.text(), room.holders.size() - most_holders_named));
  if (!shields.empty()) lines.push_back("  it may not preempt them: " + joined(shields, "; "));
}

Paragraph remedies_of(const Explanation& explanation) {
  Paragraph remedies{explanation.never_fits.empty() ? "What would let it in"
                                                    : "It can never fit as things are"};
  if (!explanation.never_fits.empty())
    remedies.lines.push_back("Even with no other work: " + explanation.never_fits);
  for (const auto& remedy : explanation.remedies) {
    const bool first = &remedy == &explanation.remedies.front();
    remedies.lines.push_back(fmt::format("{} {}", first ? "The least change:" : "Or:", remedy.text));
  }
  return remedies;
}

std::string assurance_of(const Explanation& explanation, const ClusterView& view, Time now) {
  const auto& promise = explanation.promise;
  if (explanation.is_restricted)
    return "not assured: no room is kept for it, and workloads that come later may pass it";
  if (!promise)
    return "not assured: workloads that come later may pass it. " +
           how_to_get_a_promise(view, explanation.cluster_queue);
  const auto awaited = promise->awaited ? ". It waits for " + view.title_of(*promise->awaited) : "";
  if (promise->start == never)
    return "not assured, though room is kept for it" + awaited + ", which has no known end";
  const auto start = format_upcoming(promise->start, now);
  if (promise->kind == reason::StartPromise::Kind::Assured)
    return "promised by " + start + ", at the latest" + awaited;
  return "not assured, but room is kept for it, which the time limits free by " + start + awaited;
}

Paragraph start_of(const Explanation& explanation, const ClusterView& view, Time now) {
  const auto& forecast = *explanation.forecast;
  Paragraph start{"Start time"};
  if (forecast.start) {
    start.lines = {*forecast.start <= now ? "now" : format_upcoming(*forecast.start, now),
                   "assuming that " + joined(forecast.assumptions, "; ")};
  } else {
    start.lines = {"unknown: " + forecast.why_unknown};
  }
  if (!explanation.fits_now && (explanation.promise || forecast.start > now))
    start.lines.push_back(assurance_of(explanation, view, now));
  return start;
}

Paragraph eviction_of(const Eviction& eviction, Time now) {
  Paragraph last{eviction.count == 1 ? "It was evicted"
                                     : fmt::format("It was evicted {} times. The last", eviction.count)};
  if (eviction.time)
    last.lines.push_back(
        fmt::format("When: {}, {} ago", format_time(*eviction.time), format_span(now - *eviction.time)));
  last.lines.push_back(
      fmt::format("Why: {}{}{}", eviction.reason, eviction.reason.empty() ? "" : ". ", eviction.message));
  if (!eviction.for_whom.empty()) last.lines.push_back("For: " + eviction.for_whom);
  return last;
}

}  // namespace

std::string format_span(Duration span) {
  static constexpr std::array<std::pair<std::int64_t, char>, 4> units{
      {{86'400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}};
  const auto seconds = std::max<std::int64_t>(std::chrono::round<Seconds>(span).count(), 0);
  for (std::size_t index = 0; index + 1 < units.size(); ++index) {
    const auto [large, symbol] = units.at(index);
    const auto [small, next_symbol] = units.at(index + 1);
    if (seconds < large) continue;
    const auto rest = seconds % large / small;
    return fmt::format("{}{}{}", seconds / large, symbol,
                       rest == 0 ? "" : fmt::format("{}{}", rest, next_symbol));
  }
  return fmt::format("{}s", seconds);
}

std::string format_upcoming(Time time, Time now) {
  return fmt::format("{}, in {}", format_time(time), format_span(time - now));
}

std::vector<Paragraph> in_words(const Explanation& explanation, const ClusterView& view, Time now) {
  std::vector<Paragraph> paragraphs{summary_of(explanation, view, now)};
  for (const auto& each : explanation.budgets)
    paragraphs.push_back({"Budget " + each.budget->metadata.name, {describe(each)}});
  for (const auto& outlook : explanation.flavors) {
    auto& lines = paragraphs.emplace_back(Paragraph{"Flavor " + outlook.flavor}).lines;
    if (!outlook.mismatch.empty()) lines.push_back(outlook.mismatch);
    for (const auto& room : outlook.rooms) describe(room, view, lines);
  }
  if (auto remedies = remedies_of(explanation); !remedies.lines.empty())
    paragraphs.push_back(std::move(remedies));
  if (explanation.forecast) paragraphs.push_back(start_of(explanation, view, now));
  if (explanation.eviction) paragraphs.push_back(eviction_of(*explanation.eviction, now));
  if (!explanation.notes.empty()) paragraphs.push_back({"Not seen", explanation.notes});
  return paragraphs;
}

}  // namespace oncue
