#include "actors/webhooks/webhooks.hpp"

#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/model/all_kinds.hpp"
#include "core/schema/paths.hpp"
#include "core/validation/admission_reviews.hpp"
#include "core/validation/user_recording.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_early_calls = 1000;

bool is_admission_path(const std::string& path) {
  return path == "/mutate" || path == "/validate" || path == "/validate-tenant";
}

std::string path_in(const Call& call) { return call.request.target.substr(0, call.request.target.find('?')); }

/// Empty if the owner has gone, or oncue may not read it.
std::string user_in(const HttpResponse& response, const OwnerReference& owner) {
  const auto metadata = response.code == 200 ? member(parse_json(response.body), "metadata") : Json();
  return member(metadata, "uid") == owner.uid
             ? text_of(member(member(metadata, "annotations"), names::user_annotation))
             : "";
}

class Webhooks {
 public:
  Webhooks(const WebhooksHandle& self, Environment environment, const Handle<Subscribe>& store, Caller cluster)
      : self_(self.address()), environment_(std::move(environment)), cluster_(std::move(cluster)) {
    post(store, Subscribe{"webhooks", self,
                          kinds<Namespace, LocalQueue, ClusterQueue, Cohort, ResourceFlavor, Workload,
                                PriorityClass, Budget, AdmissionCheck>()});
  }

  void on(const Changes& news) {
    for (const auto& change : news.changes) {
      if (change.apply_to(quota_.workloads)) continue;
      change.apply_to(quota_.queues);
      const auto subject = subject_of(change.object);
      change.deleted ? (void)others_.erase(subject) : (void)others_.insert_or_assign(subject, change.object);
    }
    synced_ = true;
    for (auto& call : std::exchange(early_, {})) on(std::move(call));
  }

  static void on(const Written& /*written*/) {}

  void on(Call call) {
    // /convert never waits for the initial list, which may itself need conversions and would then deadlock.
    if (is_admission_path(path_in(call)) && !synced_) {
      if (early_.size() < most_early_calls) return early_.push_back(std::move(call));
      return call.exchange->respond(failure(503, "ServiceUnavailable", "oncue has not read the cluster yet"));
    }
    respond(call, nullptr);
  }

  /// The controller that creates the object tries again if it is refused.
  void on(const OwnerRead& read) {
    const auto code = read.owner.code;
    if (code == 200 || code == 403 || code == 404) return respond(read.review, &read.owner);
    read.review.exchange->respond(failure(503, "ServiceUnavailable", "oncue cannot read the object's owner"));
  }

 private:
  void respond(const Call& call, const HttpResponse* owner) const try {
    if (auto response = answer(call, owner)) call.exchange->respond(std::move(*response));
  } catch (const std::exception& error) {
    call.exchange->respond(failure(400, "BadRequest", error.what()));
  }

  /// Empty if the object's owner has to be read first.
  std::optional<HttpResponse> answer(const Call& call, const HttpResponse* owner) const {
    const auto path = path_in(call);
    if (is_health_route(path)) return HttpResponse{.body = "ok", .content_type = "text/plain"};
    if (path == "/convert")
      return HttpResponse{.body = to_text(conversion_review(parse_json(call.request.body)))};
    if (!is_admission_path(path)) return failure(404, "NotFound", "there is no such webhook");
    const auto review = parse_json(call.request.body);
    auto context = context_of(review);
    if (path == "/validate-tenant") return HttpResponse{.body = to_text(tenant_review(review, context))};
    if (path == "/validate") return HttpResponse{.body = to_text(validating_review(review, context, quota_))};
    const auto& user = at_path(review, "request.userInfo");
    context.requester = {text_of(member(user, "username")), texts_of(member(user, "groups"))};
    std::optional<OwnerReference> unread;
    context.user_of_owner = [&](const OwnerReference& wanted) {
      if (!owner) unread = wanted;
      return owner ? user_in(*owner, wanted) : "";
    };
    const auto response = mutating_review(review, context);
    if (!unread) return HttpResponse{.body = to_text(response)};
    const Key key{text_of(at_path(review, "request.namespace")), percent_encoded(unread->name)};
    cluster_({"GET", path_of(*recorded_kind(unread->api_version, unread->kind, kinds_), key)},
             [self = caf::actor_cast<WebhooksHandle>(self_), call](HttpResponse read) {
               post(self, OwnerRead{call, std::move(read)});
             });
    return std::nullopt;
  }

  ValidationContext context_of(const Json& review) const {
    const auto& name = text_of(at_path(review, "request.namespace"));
    const auto* home = lookup(others_, Subject{Namespace::kind, {.name = name}});
    return {environment_.configuration,
            home ? metadata_of(*home).labels : Labels{{names::namespace_name_label, name}},
            others_.contains({LocalQueue::kind, {name, "default"}}),
            &kinds_,
            at_path(review, "request.options.fieldManager") == names::field_manager,
            kind_of_apply(review),
            environment_.now(),
            [this](const Subject& subject) { return find(subject); },
            [this](std::string_view kind) { return list(kind); }};
  }

  std::vector<Object> list(std::string_view kind) const {
    if (kind != Workload::kind) return objects_of_kind(others_, kind);
    std::vector<Object> workloads;
    workloads.reserve(quota_.workloads.size());
    for (const auto& [key, workload] : quota_.workloads) workloads.emplace_back(workload);
    return workloads;
  }

  std::optional<Object> find(const Subject& subject) const {
    if (const auto* workload = subject.kind == Workload::kind ? lookup(quota_.workloads, subject.key) : nullptr)
      return *workload;
    const auto* other = lookup(others_, subject);
    return other ? std::optional(*other) : std::nullopt;
  }

  /// Weak, or the actor would keep itself alive.
  caf::actor_addr self_;
  Environment environment_;
  Caller cluster_;
  JobKinds kinds_{environment_.configuration};
  std::map<Subject, Object> others_;
  QuotaView quota_;
  bool synced_ = false;
  std::vector<Call> early_;
};

}  // namespace

WebhooksHandle start_webhooks(const Environment& environment, const Handle<Subscribe>& store,
                              const Caller& cluster) {
  return spawn<Webhooks, WebhooksHandle>(environment, store, cluster);
}

}  // namespace oncue
