#include "app/io/report.hpp"

#include <fstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "app/io/pages.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

// These keep the page's size the same for a trace of any length.
constexpr std::size_t periods = 400;
constexpr int quantiles = 100;
constexpr std::size_t most_jobs_drawn = 150;

Json usage_json(const Playback& playback) {
  auto plots = Json::array();
  for (const auto& [queue, curves] : usage_over_time(playback, periods)) {
    for (const auto& [resource, curve] : curves) {
      plots.push_back({{"queue", queue},
                       {"resource", resource},
                       {"usage", curve},
                       {"quota", value_of(value_of(playback.quotas, queue), resource).approximate()}});
    }
  }
  return plots;
}

Json waits_json(const Playback& playback) {
  auto waits = Json::array();
  for (const auto& [name, queue] : summarise(playback)) {
    if (queue.waits.empty()) continue;
    auto& curve = waits.emplace_back(Json{{"queue", name}})["quantiles"];
    for (int step = 0; step <= quantiles; ++step)
      curve.push_back(in_seconds(queue.wait_at(1.0 * step / quantiles)));
  }
  return waits;
}

Json timeline_json(const Playback& playback) {
  const auto elapsed = [&](Duration time) { return in_seconds(std::max(time - playback.begin, Duration{})); };
  auto jobs = Json::array();
  const auto stride = (playback.histories.size() + most_jobs_drawn - 1) / most_jobs_drawn;
  for (std::size_t index = 0; index < playback.histories.size(); index += stride) {
    const auto& history = playback.histories[index];
    auto spans = Json::array();
    const auto add = [&](const char* state, Duration from, Duration to) {
      spans.push_back({{"state", state}, {"from", elapsed(from)}, {"to", elapsed(to)}});
    };
    auto since = history.submit;
    for (const auto& attempt : history.attempts) {
      add("waiting", since, attempt.admitted);
      since = attempt.end.value_or(playback.end);
      add(attempt.evicted ? "evicted" : "running", attempt.admitted, since);
    }
    if (!history.finish) add("waiting", since, playback.end);
    jobs.push_back({{"name", history.name}, {"spans", std::move(spans)}});
  }
  return jobs;
}

Json unfinished_json(const Playback& playback) {
  auto jobs = Json::array();
  for (const auto& history : playback.histories) {
    if (!history.reason.empty() && jobs.size() < 20)
      jobs.push_back({{"name", history.name}, {"reason", history.reason}});
  }
  return jobs;
}

}  // namespace

void write_report(const std::string& file, const std::vector<Run>& runs) {
  auto data = Json::array();
  for (const auto& [policy, playback] : runs) {
    data.push_back({{"policy", policy},
                    {"length", in_seconds(playback.end - playback.begin)},
                    {"jobs", playback.histories.size()},
                    {"queues", queues_json(playback)},
                    {"usage", usage_json(playback)},
                    {"waits", waits_json(playback)},
                    {"timeline", timeline_json(playback)},
                    {"unfinished", unfinished_json(playback)}});
  }
  std::string page(text_of(Page::Report));
  // Insert the data last, so that nothing in it is taken for a placeholder, and escape "<", which could end its
  // script element.
  boost::replace_first(page, "/*SCRIPTS*/",
                       fmt::format("{}\n{}\n{}", text_of(Page::Charts), text_of(Page::CommonScript),
                                   text_of(Page::ReportScript)));
  boost::replace_first(page, "/*STYLE*/", text_of(Page::Style));
  boost::replace_first(page, "\"DATA\"", boost::replace_all_copy(to_text(data), "<", "\\u003c"));
  if (!(std::ofstream(file, std::ios::binary) << page << std::flush))
    throw BadInput(fmt::format("--report {}: {}; name a file that you can write to", file,
                               std::generic_category().message(errno)));
}

}  // namespace oncue
