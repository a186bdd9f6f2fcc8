#include "actors/observer/observer.hpp"

#include <future>

#include "actors/observer/counters.hpp"
#include "actors/observer/dashboard.hpp"
#include "actors/observer/gauges.hpp"
#include "actors/observer/time_gauges.hpp"
#include "actors/observer/usage_metrics.hpp"
#include "actors/observer/visibility.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/json_output.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_explanations_at_once = 2;

class Observer {
 public:
  Observer(const ObserverHandle& self, Environment environment, const Handle<Subscribe>& store,
           ObserverSettings settings)
      : environment_(std::move(environment)),
        settings_(std::move(settings)),
        view_{environment_.configuration} {
    auto watched = ClusterView::kinds();
    if (settings_.replica_role) watched.push_back(UsageRecord::kind);
    post(store, Subscribe{"observer", self, std::move(watched)});
    ledger_.tidy(Time{}, first_kept_month(environment_.now()));
  }

  void on(const Changes& news) {
    const auto now = environment_.now();
    const bool counts = is_counting();
    bool queues_went = false;
    for (const auto& change : news.changes) {
      if (change.as<UsageRecord>()) continue;
      if (counts) counters_.observe(change, view_, now);
      history_.observe(change, view_, now);
      view_.observe(change);
      queues_went = queues_went || (change.deleted && (change.as<ClusterQueue>() || change.as<LocalQueue>()));
    }
    if (queues_went) counters_.prune(view_);
    if (settings_.replica_role) follow_usage(news.changes, now);
    if (!std::exchange(synced_, true)) was_counting_ = is_counting();
  }

  static void on(const Written& /*written*/) {}

  void on(const Call& call) {
    try {
      if (auto response = answer(call)) call.exchange->respond(std::move(*response));
    } catch (const BadInput& error) {
      call.exchange->respond(failure(400, "BadRequest", error.what()));
    } catch (const std::exception& error) {
      call.exchange->respond(failure(500, "InternalError", error.what()));
    }
  }

 private:
  bool is_counting() const {
    return synced_ && settings_.replica_role && settings_.replica_role() != "follower";
  }

  void follow_usage(const std::vector<Change>& changes, Time now) {
    const bool counts = is_counting();
    const bool is_due = now >= tidied_at_ + std::chrono::minutes(5);
    if (is_due || counts != was_counting_)
      usage_.advance(view_.catalog, now, std::exchange(was_counting_, counts));
    usage_.observe(ledger_.observe(changes, now), now, counts);
    if (is_due) ledger_.tidy(tidied_at_ = now, first_kept_month(now));
  }

  /// Empty if the answer comes later.
  std::optional<HttpResponse> answer(const Call& call) {
    if (call.request.method != "GET") return failure(405, "MethodNotAllowed", "this can only be read");
    if (!synced_) return failure(503, "ServiceUnavailable", "oncue has not read the cluster yet");
    const auto target = RequestTarget::parse(call.request.target);
    if (target.steps.front() == "apis") return answer_visibility(target, view_, ledger_, environment_.now());
    if (target.steps.front() == "metrics") return metrics();
    const auto page = target.steps.size() == 2 ? target.steps.back() : "";
    if (page == "mode") return HttpResponse{.body = to_text({{"shadow", !settings_.replica_role}})};
    if (page == "tree") return HttpResponse{.body = to_text(as_json(overview_of(view_.catalog)))};
    if (page == "usage")
      return HttpResponse{.body = to_text(usage_summary(target, target.parameter("namespace"), view_, ledger_,
                                                        environment_.now()))};
    if (page == "budgets") return HttpResponse{.body = to_text(list_budgets(view_))};
    if (page == "workloads")
      return HttpResponse{.body = to_text(list_workloads(target, view_, environment_.now()))};
    if (page == "workload") return explain({target.parameter("namespace"), target.parameter("name")}, call);
    if (target.steps.size() == 1 && !call.request.target.starts_with("/dashboard/"))
      return HttpResponse{.code = 302, .content_type = "text/plain", .headers = {{"Location", "dashboard/"}}};
    const auto* file = lookup(settings_.files, target.steps.size() == 1 ? "index.html" : page);
    return file ? *file : failure(404, "NotFound", "the dashboard has no such page");
  }

  HttpResponse metrics() {
    prometheus::Registry present;
    std::vector<const prometheus::Registry*> registries;
    if (settings_.replica_role) {
      set_gauges(view_, present);
      set_time_gauges(view_, environment_.now(), present);
      set_budget_gauges(view_.catalog.budgets, present);
      usage_.advance(view_.catalog, environment_.now(), std::exchange(was_counting_, is_counting()));
      usage_.print_to(present);
      counters_.prune(view_);
      registries = counters_.registries();
      registries.push_back(&present);
    }
    if (environment_.meters) registries.push_back(environment_.meters.get());
    return {.body = print_series(registries, settings_.replica_role ? settings_.replica_role() : ""),
            .content_type = "text/plain; version=0.0.4; charset=utf-8"};
  }

  std::optional<HttpResponse> explain(const Key& key, const Call& call) {
    const auto* listed = lookup(view_.workloads, key);
    if (!listed) return failure(404, "NotFound", fmt::format("Workload {} does not exist", key.text()));
    std::erase_if(inquiries_,
                  [](const auto& each) { return each.wait_for(Duration{}) == std::future_status::ready; });
    if (inquiries_.size() >= most_explanations_at_once)
      return failure(429, "TooManyRequests", "other explanations are under way");
    inquiries_.push_back(
        std::async(std::launch::async, [view = view_, key, exchange = call.exchange, now = environment_.now(),
                                        history = history_.of(*listed->workload), find = settings_.explain] {
          try {
            const auto explanation = find(view, key, now);
            auto json = as_json(explanation, view, in_words(explanation, view, now));
            json["history"] = history;
            exchange->respond({.body = to_text(json)});
          } catch (const std::exception& error) {
            exchange->respond(failure(500, "InternalError", error.what()));
          }
        }));
    return std::nullopt;
  }

  Environment environment_;
  ObserverSettings settings_;
  ClusterView view_;
  Counters counters_;
  History history_;
  UsageLedger ledger_;
  UsageCounters usage_{ledger_};
  Time tidied_at_;
  bool was_counting_ = false;
  std::list<std::future<void>> inquiries_;
  bool synced_ = false;
};

}  // namespace

bool is_for_observer(std::string_view target) {
  return is_below(target, "/metrics") || is_below(target, dashboard_path) ||
         std::ranges::any_of(visibility_apis(),
                             [&](const auto* api) { return is_below(target, "/apis/" + api->group); });
}

ObserverHandle start_observer(const Environment& environment, const Handle<Subscribe>& store,
                              const ObserverSettings& settings) {
  return spawn<Observer, ObserverHandle>(environment, store, settings);
}

}  // namespace oncue
