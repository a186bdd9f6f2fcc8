#include "app/io/report.hpp"

#include <fstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "app/io/pages.hpp"
#include "app/io/usage_output.hpp"
#include "core/accounting/usage_json.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

// These keep the page's size the same for a trace of any length.
constexpr int quantiles = 100;
constexpr std::size_t most_jobs_drawn = 150;

Json use_json(const RunOutcome& outcome) {
  auto plots = Json::array();
  for (const auto& [subject, curves] : outcome.use) {
    for (const auto& [resource, curve] : curves) {
      plots.push_back({{"subject", subject.text()},
                       {"resource", resource},
                       {"used", curve.used},
                       {"quota", curve.quota.approximate()},
                       {"quotaOf", curve.quota_of}});
    }
  }
  return plots;
}

/// The share of the jobs that started within each wait. It stays below 100% if some never did.
Json wait_curve(const std::string& name, const JobTotals& totals) {
  Waits ended;
  std::ranges::set_difference(totals.waits.sorted, totals.waits.open, std::back_inserter(ended.sorted));
  const auto share = static_cast<double>(ended.sorted.size()) / static_cast<double>(totals.jobs);
  auto points = Json::array();
  for (int step = 0; step <= quantiles && share > 0; ++step)
    points.push_back(
        {{"x", in_seconds(ended.at(1.0 * step / quantiles)->wait)}, {"y", 100 * share * step / quantiles}});
  return {{"name", name}, {"jobs", totals.jobs}, {"points", std::move(points)}};
}

Json waits_json(const RunOutcome& outcome) {
  auto curves = Json::array();
  if (outcome.queues.size() > 1) curves.push_back(wait_curve("all queues", outcome.all));
  for (const auto& [name, totals] : outcome.queues) curves.push_back(wait_curve(name, totals));
  return curves;
}

Json job_timeline_json(const Playback& playback, const Yardstick& yardstick) {
  const auto elapsed = [&](Duration time) { return in_seconds(std::max(time - yardstick.begin, Duration{})); };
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
      since = attempt.end.value_or(yardstick.end);
      add(attempt.evicted ? "evicted" : "running", attempt.admitted, since);
    }
    if (!history.finish) add("waiting", since, yardstick.end);
    jobs.push_back({{"name", history.name}, {"spans", std::move(spans)}});
  }
  return jobs;
}

}  // namespace

void write_report(const std::string& file, const PolicyComparison& comparison) {
  const auto& yardstick = comparison.yardstick;
  Json data{{"length", in_seconds(yardstick.end - yardstick.begin)},
            {"resource", yardstick.resource},
            {"overall", comparison.overall()},
            {"bySize", comparison.by_size()},
            {"byQueue", comparison.by_queue()}};
  for (std::size_t index = 0; index < comparison.runs.size(); ++index) {
    const auto& [policy, playback, warnings] = comparison.runs[index];
    data["runs"].push_back({{"policy", policy},
                            {"warnings", warnings},
                            {"mark", comparison.mark(index)},
                            {"jobs", playback.histories.size()},
                            {"use", use_json(comparison.outcomes[index])},
                            {"waits", waits_json(comparison.outcomes[index])},
                            {"timeline", job_timeline_json(playback, yardstick)},
                            {"hours", usage_table(as_json(playback.usage))},
                            {"unfinished", comparison.unfinished(index)}});
  }
  std::string page(text_of(Page::Report));
  // Insert the data last, so that nothing in it is taken for a placeholder, and escape "<", which could end its
  // script element.
  boost::replace_first(page, "/*SCRIPTS*/",
                       fmt::format("{}\n{}", text_of(Page::Charts), text_of(Page::ReportScript)));
  boost::replace_first(page, "/*STYLE*/", text_of(Page::Style));
  boost::replace_first(page, "\"DATA\"", boost::replace_all_copy(to_text(data), "<", "\\u003c"));
  if (!(std::ofstream(file, std::ios::binary) << page << std::flush))
    throw BadInput(fmt::format("--report {}: {}; name a file that you can write to", file,
                               std::generic_category().message(errno)));
}

}  // namespace oncue
