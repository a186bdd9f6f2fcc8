#include "actors/shadow/report.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>

namespace oncue {

Json report_of(const Comparison& comparison, Time now) {
  constexpr std::size_t most_rows = 1000;
  auto rows = Json::array();
  const auto add = [&](const auto& differences, bool lasting) {
    for (const Difference& each : differences) {
      if (each.lasting != lasting || rows.size() >= most_rows) continue;
      rows.push_back({{"kind", name_of(each.kind)},
                      {"subject", each.subject},
                      {"lasting", each.lasting},
                      {"since", format_time(each.since)},
                      {"until", each.until ? Json(format_time(*each.until)) : Json()},
                      {"message", describe(each, now)}});
    }
  };
  // What keeps a take-over from being safe has the later kinds, and must not be cut off.
  auto current = comparison.current();
  std::ranges::stable_sort(current, std::greater{}, &Difference::kind);
  add(current, true);
  add(comparison.past(true), true);
  add(comparison.past(false), false);
  const auto verdict = comparison.verdict();
  using Answer = TakeoverVerdict::Answer;
  return {{"safe", verdict.answer == Answer::Unknown ? Json() : Json(verdict.answer == Answer::Safe)},
          {"verdict", describe(verdict)},
          {"agreements", verdict.agreements},
          {"lasting", verdict.lasting},
          {"passing", verdict.passing},
          {"differences", std::move(rows)}};
}

void export_metrics(const Comparison& comparison, const std::vector<Duration>& leads,
                    prometheus::Registry& registry) {
  auto& present = prometheus::BuildGauge()
                      .Name("oncue_shadow_differences")
                      .Help("The differences between oncue and Kueue that hold now.")
                      .Register(registry);
  auto& totals = prometheus::BuildCounter()
                     .Name("oncue_shadow_differences_total")
                     .Help("The differences between oncue and Kueue that have been found.")
                     .Register(registry);
  std::map<std::pair<Difference::Kind, bool>, double> holding;
  for (const auto& each : comparison.current()) ++holding[{each.kind, each.lasting}];
  for (std::size_t index = 0; index < difference_kinds.size(); ++index) {
    const auto kind = static_cast<Difference::Kind>(index);
    for (const bool lasting : {false, true}) {
      const prometheus::Labels labels{{"kind", name_of(kind)}, {"duration", lasting ? "lasting" : "passing"}};
      present.Add(labels).Set(holding[{kind, lasting}]);
      auto& total = totals.Add(labels);
      total.Increment(static_cast<double>(comparison.total(kind, lasting)) - total.Value());
    }
  }
  auto& lead = prometheus::BuildHistogram()
                   .Name("oncue_shadow_admission_lead_seconds")
                   .Help("How long before Kueue oncue would have admitted a workload.")
                   .Register(registry)
                   .Add({}, prometheus::Histogram::BucketBoundaries{0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 3600});
  for (const auto span : leads) lead.Observe(std::chrono::duration<double>(span).count());
  const auto answer = comparison.verdict().answer;
  if (answer == TakeoverVerdict::Answer::Unknown) return;
  prometheus::BuildGauge()
      .Name("oncue_shadow_takeover_safe")
      .Help("1 if a take-over would stop no running job, and oncue can serve every object.")
      .Register(registry)
      .Add({})
      .Set(answer == TakeoverVerdict::Answer::Safe ? 1 : 0);
}

}  // namespace oncue
