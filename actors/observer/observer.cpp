#include "actors/observer/observer.hpp"

#include <future>

#include "actors/observer/counters.hpp"
#include "actors/observer/dashboard.hpp"
#include "actors/observer/gauges.hpp"
#include "actors/observer/time_gauges.hpp"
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
    post(store, Subscribe{"observer", self, ClusterView::kinds()});
  }

  void on(const Changes& news) {
    const auto now = environment_.now();
    const bool counts = synced_ && settings_.replica_role && settings_.replica_role() != "follower";
    bool queues_went = false;
    for (const auto& change : news.changes) {
      if (counts) counters_.observe(change, view_, now);
      history_.observe(change, view_, now);
      view_.observe(change);
      queues_went = queues_went || (change.deleted && (change.as<ClusterQueue>() || change.as<LocalQueue>()));
    }
    if (queues_went) counters_.prune(view_);
    synced_ = true;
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
  /// Empty if the answer comes later.
  std::optional<HttpResponse> answer(const Call& call) {
    if (call.request.method != "GET") return failure(405, "MethodNotAllowed", "this can only be read");
    if (!synced_) return failure(503, "ServiceUnavailable", "oncue has not read the cluster yet");
    const auto target = RequestTarget::parse(call.request.target);
    if (target.steps.front() == "apis") return answer_visibility(target, view_);
    if (target.steps.front() == "metrics") return metrics();
    const auto page = target.steps.size() == 2 ? target.steps.back() : "";
    if (page == "mode") return HttpResponse{.body = to_text({{"shadow", !settings_.replica_role}})};
    if (page == "tree") return HttpResponse{.body = to_text(as_json(overview_of(view_.catalog)))};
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
  std::list<std::future<void>> inquiries_;
  bool synced_ = false;
};

}  // namespace

bool is_for_observer(std::string_view target) {
  return is_below(target, "/metrics") || is_below(target, dashboard_path) ||
         is_below(target, fmt::format("/apis/{}", visibility_group));
}

ObserverHandle start_observer(const Environment& environment, const Handle<Subscribe>& store,
                              const ObserverSettings& settings) {
  return spawn<Observer, ObserverHandle>(environment, store, settings);
}

}  // namespace oncue
