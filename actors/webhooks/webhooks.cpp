#include "actors/webhooks/webhooks.hpp"

#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/quota/catalog.hpp"
#include "core/validation/admission_reviews.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_early_calls = 1000;

bool is_admission_path(const std::string& path) {
  return path == "/mutate" || path == "/validate" || path == "/validate-tenant";
}

class Webhooks {
 public:
  Webhooks(const WebhooksHandle& self, Environment environment, const Handle<Subscribe>& store)
      : environment_(std::move(environment)) {
    post(store, Subscribe{"webhooks", self, kinds<Namespace, LocalQueue, ClusterQueue, Cohort, Workload>()});
  }

  void on(const Changes& news) {
    for (const auto& change : news.changes) {
      catalog_.observe(change);
      change.apply_to(quota_.queues);
      change.apply_to(quota_.workloads);
    }
    synced_ = true;
    for (auto& call : std::exchange(early_, {})) on(std::move(call));
  }

  static void on(const Written& /*written*/) {}

  void on(Call call) {
    const auto& target = call.request.target;
    const auto path = target.substr(0, target.find('?'));
    // /convert never waits for the initial list, which may itself need conversions and would then deadlock.
    if (is_admission_path(path) && !synced_) {
      if (early_.size() < most_early_calls) return early_.push_back(std::move(call));
      return call.exchange->respond(failure(503, "ServiceUnavailable", "oncue has not read the cluster yet"));
    }
    try {
      call.exchange->respond(answer(path, call.request.body));
    } catch (const std::exception& error) {
      call.exchange->respond(failure(400, "BadRequest", error.what()));
    }
  }

 private:
  HttpResponse answer(const std::string& path, const std::string& body) const {
    if (is_health_route(path)) return {.body = "ok", .content_type = "text/plain"};
    if (path == "/convert") return {.body = to_text(conversion_review(parse_json(body)))};
    if (!is_admission_path(path)) return failure(404, "NotFound", "there is no such webhook");
    const auto review = parse_json(body);
    const auto& name = text_of(at_path(review, "request.namespace"));
    const auto home = value_of(catalog_.namespaces, Key{.name = name});
    const ValidationContext context{
        environment_.configuration,
        home ? home->metadata.labels : Labels{{names::namespace_name_label, name}},
        catalog_.local_queues.contains({name, "default"}),
        &kinds_,
        at_path(review, "request.options.fieldManager") == names::field_manager,
        kind_of_apply(review),
        [this](const Key& local_queue) { return catalog_.time_policy(local_queue); }};
    if (path == "/validate-tenant") return {.body = to_text(tenant_review(review, context))};
    return {.body = to_text(path == "/mutate" ? mutating_review(review, context)
                                              : validating_review(review, context, quota_))};
  }

  Environment environment_;
  JobKinds kinds_{environment_.configuration};
  Catalog catalog_;
  QuotaView quota_;
  bool synced_ = false;
  std::vector<Call> early_;
};

}  // namespace

WebhooksHandle start_webhooks(const Environment& environment, const Handle<Subscribe>& store) {
  return spawn<Webhooks, WebhooksHandle>(environment, store);
}

}  // namespace oncue
