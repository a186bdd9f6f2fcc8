#include "actors/observer/observer.hpp"

#include "actors/observer/dashboard.hpp"
#include "actors/observer/kueue_metrics.hpp"
#include "actors/observer/time_gauges.hpp"
#include "actors/observer/usage_metrics.hpp"
#include "actors/observer/visibility.hpp"
#include "actors/observer/worker_gauges.hpp"
#include "actors/support/spawn.hpp"
#include "core/accounting/usage_json.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/listings_json.hpp"
#include "core/explain/workers.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

constexpr std::size_t largest_posted_jobs = std::size_t{3} << 20U;

/// `serve` has one token for all, so there the program that asks stands for the caller.
std::string asker_of(const HttpRequest& request) {
  return request.remote_user.empty() ? request.impersonated + " " + request.user_agent : request.remote_user;
}

class Observer {
 public:
  Observer(const ObserverHandle& self, Environment environment, const Handle<Subscribe>& store,
           ObserverSettings settings)
      : environment_(std::move(environment)),
        settings_(std::move(settings)),
        view_{environment_.configuration},
        listings_(1, [self] { post(self, InquiryEnded{}); }),
        forecasts_(2, [self] { post(self, InquiryEnded{}); }) {
    auto watched = ClusterView::kinds();
    if (settings_.replica_role) {
      watched.push_back(UsageRecord::kind);
      std::ranges::copy(JobCreations::kinds(environment_.configuration), std::back_inserter(watched));
    }
    post(store, Subscribe{"observer", self, std::move(watched)});
    ledger_.tidy(Time{}, first_kept_month(environment_.now()));
  }

  void on(const Changes& news) {
    const auto now = environment_.now();
    const bool counts = is_counting();
    for (const auto& change : news.changes) {
      if (change.as<UsageRecord>()) continue;
      if (settings_.replica_role) kueue_metrics_.observe(change, view_, now, counts);
      if (view_.follow_managed_by(change)) copy_.reset();
      if (change.as<OtherObject>()) continue;
      history_.observe(change, view_, now);
      use_.observe(change, now);
      view_.observe(change);
      copy_.reset();
    }
    kueue_metrics_.settle(view_);
    if (settings_.replica_role) follow_usage(news.changes, now);
    if (!std::exchange(synced_, true)) was_counting_ = is_counting();
  }

  static void on(const Written& /*written*/) {}

  void on(InquiryEnded /*ended*/) {
    listings_.advance();
    forecasts_.advance();
  }

  void on(const Call& call) {
    bool comes_later = false;
    auto response = answered([&] {
      auto prompt = answer(call);
      comes_later = !prompt;
      return std::move(prompt).value_or(HttpResponse{});
    });
    if (!comes_later) call.exchange->respond(std::move(response));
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
    const auto target = RequestTarget::parse(call.request.target);
    const auto path = target.steps.front() == "apis" ? own_path_in(target) : std::nullopt;
    const bool is_about_files = path && path->resource == "explanations" && path->name.empty();
    if (call.request.method != (is_about_files ? "POST" : "GET"))
      return failure(405, "MethodNotAllowed",
                     is_about_files ? "name an object, or post jobs" : "this can only be read");
    if (!synced_) return failure(503, "ServiceUnavailable", "oncue has not read the cluster yet");
    if (path) return answer_own_api(*path, {target}, call);
    if (target.steps.front() == "apis") return answer_visibility(target, view_);
    if (target.steps.front() == "metrics") return metrics();
    if (target.steps.size() == 1 && !call.request.target.starts_with("/dashboard/"))
      return HttpResponse{.code = 302, .content_type = "text/plain", .headers = {{"Location", "dashboard/"}}};
    if (target.steps.size() > 2) return no_such_resource();
    const auto page = target.steps.size() == 1 ? "index.html" : target.steps.back();
    if (const auto* file = lookup(settings_.files, page)) return *file;
    return answer_dashboard(page, {target, {call.namespaces}, target.parameter("namespace")}, call);
  }

  std::optional<HttpResponse> answer_own_api(const VisibilityPath& path, Question question, const Call& call) {
    const auto& api = oncue_visibility();
    const auto resource =
        std::ranges::find(api.resources, path.resource, [](const Json& each) { return text_of(each["name"]); });
    if (resource == api.resources.end()) return no_such_resource();
    question.envelope = {{"apiVersion", api.group + "/" + question.target.steps[2]},
                         {"kind", (*resource)["kind"]}};
    question.namespace_name =
        path.namespace_name.empty() ? question.target.parameter("namespace") : path.namespace_name;
    if (!path.namespace_name.empty()) question.viewer.namespaces = {path.namespace_name};
    if (path.resource == "explanations" && path.name.empty()) {
      if (call.request.body.size() > largest_posted_jobs)
        return failure(413, "RequestEntityTooLarge", "the jobs are larger than 3 MiB; ask about fewer at once");
      return later(forecasts_, call, std::move(question), [this, body = call.request.body](Question asked) {
        return explanations_of(std::move(asked), body, settings_.explainer);
      });
    }
    if (path.resource == "explanations") return explain(path.name, std::move(question), call);
    if (path.name != "summary") return no_such_resource();
    if (path.resource == "jobsummaries") return list(std::move(question), call);
    if (path.resource == "queuesummaries") return later(listings_, call, std::move(question), queue_summary);
    auto summary = usage(question);
    summary.update(question.envelope);
    return HttpResponse{.body = to_text(summary)};
  }

  std::optional<HttpResponse> answer_dashboard(const std::string& page, Question question, const Call& call) {
    const auto as_response = [](const Json& json) { return HttpResponse{.body = to_text(json)}; };
    if (page == "status") return as_response(status(question.viewer));
    if (page == "usage") return as_response(usage(question));
    if (page == "budgets") return as_response(list_budgets(view_, question.viewer));
    if (page == "use")
      return as_response({{"time", format_time(environment_.now())}, {"items", use(question)}});
    if (page == "tree") return later(listings_, call, std::move(question), queue_summary);
    if (page == "racks") return later(listings_, call, std::move(question), rack_summary);
    if (page == "promises") return later(listings_, call, std::move(question), promise_summary);
    if (page == "workloads") return list(std::move(question), call);
    if (page != "workload") return failure(404, "NotFound", "the dashboard has no such page");
    const auto name = question.target.parameter("name");
    return explain(name, std::move(question), call);
  }

  std::optional<HttpResponse> explain(const std::string& name, Question question, const Call& call) {
    return later(forecasts_, call, std::move(question), [this, name](Question asked) {
      return explanation_of(std::move(asked), name, history_, settings_.explainer);
    });
  }

  std::optional<HttpResponse> list(Question question, const Call& call) {
    auto& queue = question.target.flag("start") ? forecasts_ : listings_;
    return later(queue, call, std::move(question),
                 [this](Question asked) { return job_summary(std::move(asked), settings_.explainer); });
  }

  std::nullopt_t later(InquiryQueue& queue, const Call& call, Question question,
                       std::function<Inquiry::Work(Question)> work_for) {
    queue.add({asker_of(call.request), call.exchange,
               [this, question = std::move(question), work_for = std::move(work_for)]() mutable {
                 if (!copy_) copy_ = share(view_);
                 question.view = copy_;
                 question.now = environment_.now();
                 return work_for(std::move(question));
               }});
    return std::nullopt;
  }

  Json status(const Viewer& viewer) const {
    return {{"time", format_time(environment_.now())},
            {"role", settings_.replica_role ? settings_.replica_role() : "shadow"},
            {"hasWorkers", is_manager(view_)},
            {"seesAll", !viewer.namespaces},
            {"namespaces", viewer.namespaces ? *viewer.namespaces : namespaces_with_work(view_)}};
  }

  Json usage(const Question& question) const {
    const auto& target = question.target;
    const auto now = environment_.now();
    UsageQuery query{.days = UsageQuery::days_between(target.parameter("from"), target.parameter("to"), now),
                     .namespace_name = question.namespace_name,
                     .shows_workers = !target.query.contains("by")};
    if (!query.shows_workers) query.by = parse_dimensions(target.parameter("by"));
    return as_json(report_usage(ledger_, std::move(query), view_.catalog.flavors, now,
                                [&](const Consumer& each) { return question.viewer.sees(each.namespace_); }));
  }

  Json use(const Question& question) const {
    const Subject subject{question.target.parameter("kind") == Cohort::kind ? Cohort::kind : ClusterQueue::kind,
                          {.name = question.target.parameter("name")}};
    auto series = question.viewer.uses(subject, view_.catalog) ? use_.of(subject, view_.catalog) : UseSeries{};
    const auto flavors = question.viewer.flavors_in(view_.catalog);
    std::erase_if(series, [&](const auto& entry) { return !flavors.contains(entry.first.flavor); });
    return as_json(series);
  }

  HttpResponse metrics() {
    MetricFamilies families;
    if (environment_.meters) collect(*environment_.meters, families);
    if (settings_.replica_role) {
      kueue_metrics_.add_to(families, view_, settings_.replica_role());
      prometheus::Registry present;
      set_time_gauges(view_, environment_.now(), present);
      set_worker_gauges(view_, present);
      set_budget_gauges(view_.catalog.budgets, present);
      usage_.advance(view_.catalog, environment_.now(), std::exchange(was_counting_, is_counting()));
      usage_.print_to(present);
      collect(present, families);
    }
    return {.body = print_series(std::move(families)),
            .content_type = "text/plain; version=0.0.4; charset=utf-8"};
  }

  Environment environment_;
  ObserverSettings settings_;
  ClusterView view_;
  KueueMetrics kueue_metrics_{environment_.meters};
  /// Of `view_`, for other threads. Null once that has changed.
  Ref<ClusterView> copy_;
  History history_;
  UseHistory use_;
  UsageLedger ledger_;
  UsageCounters usage_{ledger_};
  Time tidied_at_;
  bool was_counting_ = false;
  bool synced_ = false;
  // Their threads use `settings_`. Listings have a queue of their own, so that no forecast holds up a page.
  InquiryQueue listings_;
  InquiryQueue forecasts_;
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
