#include "app/daemon/observer_setup.hpp"

#include <prometheus/registry.h>

#include "actors/simulation/forecast.hpp"
#include "app/io/manifest_view.hpp"
#include "app/io/manifests.hpp"
#include "app/io/pages.hpp"

namespace oncue {
namespace {

/// Takes only jobs, since a caller could otherwise make up a LocalQueue that leads into another team's queue.
std::vector<Key> suppose_jobs(const Json& jobs, const std::string& default_namespace, ClusterView& view,
                              Time now, Json& problems) {
  constexpr std::size_t most_workloads_added = 20'000;
  const auto most_workloads = view.workloads.size() + most_workloads_added;
  std::vector<Key> keys;
  const auto no_file = std::make_shared<YamlSource>("");
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto report = [&](const Remark& remark) {
      problems.push_back({{"index", index},
                          {"level", remark.level == Remark::Level::Error ? "error" : "warning"},
                          {"field", remark.problem.field},
                          {"message", remark.problem.message}});
    };
    if (!member(jobs[index], "kind").is_string()) throw BadInput("each of the items must have a kind");
    if (view.workloads.size() > most_workloads)
      throw BadInput("the jobs have too many replicas; ask about fewer at once");
    // A creation drops it too.
    auto document = jobs[index];
    document.erase("status");
    const auto manifests = with_kinds({{.document = std::move(document), .source = no_file, .place = "0"}},
                                      report, Remark::Level::Error);
    for (const auto& each : manifests) {
      if (!is_work(*each.kind) && !has_pods(*each.kind)) throw BadInput("the items must all be jobs");
    }
    std::ranges::copy(suppose(manifests, default_namespace, view, now,
                              [&](std::size_t, const Remark& remark) { report(remark); }),
                      std::back_inserter(keys));
  }
  return keys;
}

}  // namespace

ObserverSettings observer_settings(std::function<std::string()> replica_role) {
  const auto file = [](Page page, const std::string& type) {
    return HttpResponse{
        .body = std::string(text_of(page)),
        .content_type = type + "; charset=utf-8",
        .headers = {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"}}};
  };
  const auto explain = [](const ClusterView& view, const Key& workload, Time now) {
    return explain_and_forecast(view, workload, now);
  };
  return {std::move(replica_role),
          {explain, forecast_starts, suppose_jobs},
          {{"index.html", file(Page::Dashboard, "text/html")},
           {"dashboard.js", file(Page::DashboardScript, "text/javascript")},
           {"chart.js", file(Page::Charts, "text/javascript")},
           {"style.css", file(Page::Style, "text/css")}}};
}

std::shared_ptr<prometheus::Registry> new_meters() { return std::make_shared<prometheus::Registry>(); }

std::function<void(Call)> routing(std::function<void(Call)> observer, std::function<void(Call)> others) {
  return [observer = std::move(observer), others = std::move(others)](Call call) {
    const auto& taker = is_for_observer(call.request.target) ? observer : others;
    taker(std::move(call));
  };
}

}  // namespace oncue
