#include "actors/outside_check/outside_check.hpp"

#include "actors/cluster_store/cluster_store.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/patches.hpp"
#include "core/schema/paths.hpp"

namespace oncue {
namespace {

using VerdictWriterHandle = Handle<Verdict, Changes, Written>;

/// Takes verdicts in place of the workload controller, and applies them to `status.admissionChecks`. Each write
/// carries the resourceVersion that its verdict was based on, so a stale verdict is refused.
class VerdictWriter {
 public:
  VerdictWriter(const VerdictWriterHandle& self, Environment environment, const Handle<Subscribe>& store,
                ApiClient* client, std::string manager)
      : environment_(std::move(environment)), client_(client), manager_(std::move(manager)) {
    post(store, Subscribe{"verdict-writer", self, kinds<AdmissionCheck>()});
  }

  void on(const Changes& news) {
    for (const auto& change : news.changes) change.apply_to(checks_);
  }

  static void on(const Written& /*written*/) {}

  void on(Verdict verdict) {
    const auto check = value_of(checks_, Key{.name = verdict.check.name});
    if (!check || check->spec.controller_name != manager_) {
      return environment_.log->warn(
          "a verdict is dropped: there is no AdmissionCheck {} whose controllerName is {}", verdict.check.name,
          manager_);
    }
    verdict.check.last_transition_time = as_stored(environment_.now());
    // The workload controller counts retries.
    verdict.check.retry_count.reset();
    const auto& [key, uid, version] = verdict.basis;
    auto document = applied_status({.metadata = {.name = key.name, .namespace_ = key.namespace_},
                                    .status = {.admission_checks = {verdict.check}}});
    document["metadata"]["resourceVersion"] = std::to_string(static_cast<std::uint64_t>(version));
    const auto target =
        fmt::format("{}/status?force=true&fieldManager={}", path_of(*find_kind(Workload::kind), key),
                    percent_encoded(manager_ + "/" + verdict.check.name));
    client_->send({{"PATCH", target, to_text(document), "application/apply-patch+yaml"},
                   [log = environment_.log, name = key.text()](const HttpResponse& response) {
                     if (response.code != 200 && response.code != 404 && response.code != 409)
                       log->warn("the verdict on Workload {} was not stored: {}", name, problem_in(response));
                   }});
  }

 private:
  Environment environment_;
  ApiClient* client_;
  std::string manager_;
  Objects<AdmissionCheck> checks_;
};

}  // namespace

struct OutsideCheck::Parts {
  Parts(const std::string& kubeconfig, const std::string& manager, std::shared_ptr<spdlog::logger> log)
      : client(std::make_unique<ApiClient>(find_cluster(kubeconfig, ""), ClientLimits{})),
        environment(system.environment({}, std::move(log))),
        store(start_cluster_store(environment, client.get())),
        verdicts(spawn<VerdictWriter, VerdictWriterHandle>(environment, Handle<Subscribe>(**store),
                                                           client.get(), manager)) {}

  std::unique_ptr<ApiClient> client;
  ThreadedSystem system;
  Environment environment;
  std::optional<Owned<ClusterStoreHandle>> store;
  std::optional<Owned<VerdictWriterHandle>> verdicts;
};

OutsideCheck::OutsideCheck(const std::string& kubeconfig, const std::string& manager,
                           std::shared_ptr<spdlog::logger> log)
    : parts_(std::make_unique<Parts>(kubeconfig, manager, std::move(log))) {
  post(**parts_->store, Lead{[] { return true; }});
}

OutsideCheck::~OutsideCheck() {
  parts_->client->stop();
  parts_->verdicts.reset();
  parts_->store.reset();
  parts_->system.await_actors();
  // The client's pending requests hold the store's handle, which must not outlive the actor system.
  parts_->client.reset();
}

const Environment& OutsideCheck::environment() const { return parts_->environment; }
Store<ProvisioningEdit> OutsideCheck::store() const { return **parts_->store; }
VerdictInbox OutsideCheck::verdicts() const { return **parts_->verdicts; }

}  // namespace oncue
