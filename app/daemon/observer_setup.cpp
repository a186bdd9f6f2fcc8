#include "app/daemon/observer_setup.hpp"

#include <prometheus/registry.h>

#include "actors/simulation/forecast.hpp"
#include "app/io/pages.hpp"

namespace oncue {

ObserverSettings observer_settings(std::function<std::string()> replica_role) {
  const auto file = [](Page page, const std::string& type) {
    return HttpResponse{
        .body = std::string(text_of(page)),
        .content_type = type + "; charset=utf-8",
        .headers = {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"}}};
  };
  return {std::move(replica_role),
          [](const ClusterView& view, const Key& workload, Time now) {
            return explain_and_forecast(view, workload, now);
          },
          {{"index.html", file(Page::Dashboard, "text/html")},
           {"dashboard.js", file(Page::DashboardScript, "text/javascript")},
           {"usage.html", file(Page::Usage, "text/html")},
           {"usage.js", file(Page::UsageScript, "text/javascript")},
           {"live.js", file(Page::LiveScript, "text/javascript")},
           {"common.js", file(Page::CommonScript, "text/javascript")},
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
