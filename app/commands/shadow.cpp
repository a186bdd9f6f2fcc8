#include "actors/shadow/shadow.hpp"

#include <future>

#include <fmt/core.h>

#include "actors/cluster_store/cluster_store.hpp"
#include "actors/runtime/owned.hpp"
#include "actors/runtime/systems.hpp"
#include "app/commands/attach.hpp"
#include "app/daemon/observer_setup.hpp"
#include "app/daemon/periodic_task.hpp"
#include "app/install/delegated_auth.hpp"
#include "app/install/preflight.hpp"
#include "app/install/webhook_server.hpp"
#include "app/io/logging.hpp"

namespace oncue {
namespace {

ShadowSettings shadow_settings(const AttachOptions& options, const ConfigurationFile& file) {
  const auto lasting_after = parse_duration(options.lasting_after);
  if (!lasting_after || *lasting_after < Seconds(1))
    throw BadInput(
        fmt::format("--lasting-after {}: write it like 30s, and give at least 1s", options.lasting_after));
  ShadowSettings settings{.lasting_after = *lasting_after};
  for (const auto& each : file.unserved) settings.unsupported.push_back({each.field, each.consequence});
  return settings;
}

void answer_probe(const Call& call) {
  const auto& target = call.request.target;
  call.exchange->respond(is_health_route(target.substr(0, target.find('?')))
                             ? HttpResponse{200, "ok", "text/plain"}
                             : failure(404, "NotFound", "there is no such page"));
}

/// The process of `attach --shadow`. Its store is never told to lead, and so writes nothing. The order of the
/// members matters: each must outlive those after it.
class ShadowProcess {
 public:
  explicit ShadowProcess(const AttachOptions& options)
      : log_(make_logger(options.log_format == "json")),
        access_(find_cluster(options.cluster.kubeconfig, options.cluster.context)),
        own_client_(access_, {}),
        found_(find_configuration(options.configuration, options.job_kinds, access_, editor_)),
        settings_(shadow_settings(options, file_)),
        client_(std::make_unique<ApiClient>(access_, ClientLimits{50, 100})),
        server_(access_.from_inside ? "" : "127.0.0.1:0", access_, file_),
        environment_(system_.environment(within_rights(file_.configuration, own_client_, *log_), log_)) {
    environment_.on_failure = [](const std::exception&) { StopSignals::fail(); };
    environment_.meters = new_meters();
  }

  ShadowProcess(const ShadowProcess&) = delete;
  ShadowProcess& operator=(const ShadowProcess&) = delete;
  ~ShadowProcess() {
    client_->stop();
    server_.stop();
    search_.finish();
    shadow_.reset();
    observer_.reset();
    store_.reset();
    system_.await_actors();
    client_.reset();
  }

  void run(const StopSignals& signals) {
    start();
    log_->info("shadowing {}, with the dashboard at https://127.0.0.1:{}/dashboard/", access_.url,
               server_.port());
    do {
      search_.start_if_due([this] {
        auto found = find_unsupported(own_client_, environment_.configuration);
        std::ranges::move(find_unreachable_workers(own_client_, environment_.configuration),
                          std::back_inserter(found));
        post(**shadow_, UnsupportedObjects{std::move(found)});
      });
    } while (!signals.wait(Seconds(1), "shadow mode failed"));
    const auto logged = std::make_shared<std::promise<void>>();
    auto done = logged->get_future();
    post(**shadow_, LogReport{[logged] { logged->set_value(); }});
    done.wait_for(Seconds(20));
  }

 private:
  void start() {
    if (found_.kueue.was_taken_over())
      log_->error(
          "Kueue was stopped by a take-over, and shadow mode enforces no quota; take over again, or run `oncue "
          "rollback`");
    server_.renew(new_authority, "");
    store_.emplace(start_cluster_store(environment_, client_.get()));
    shadow_.emplace(start_shadow(environment_, **store_, settings_));
    observer_.emplace(start_observer(environment_, **store_, observer_settings({})));
    const auto pages = [report = posting_to(**shadow_), others = posting_to(**observer_)](Call call) {
      if (!is_below(call.request.target, "/dashboard/shadow")) return others(std::move(call));
      if (!call.namespaces) return report(std::move(call));
      call.exchange->respond(failure(403, "Forbidden", "the report is about all namespaces"));
    };
    server_.start(delegated_auth(*client_, no_front_proxy_, pages), answer_probe);
  }

  std::shared_ptr<spdlog::logger> log_;
  ClusterAccess access_;
  ApiClient own_client_;
  ClusterEditor editor_{own_client_, *log_};
  AttachConfiguration found_;
  const ConfigurationFile& file_ = found_.file;
  ShadowSettings settings_;
  std::unique_ptr<ApiClient> client_;
  FrontProxy no_front_proxy_;
  WebhookServer server_;
  ThreadedSystem system_;
  Environment environment_;
  std::optional<Owned<ClusterStoreHandle>> store_;
  std::optional<Owned<ObserverHandle>> observer_;
  std::optional<Owned<ShadowHandle>> shadow_;
  PeriodicTask search_{std::chrono::minutes(1), log_};
};

}  // namespace

void run_shadow(const AttachOptions& options, const StopSignals& signals) {
  ShadowProcess(options).run(signals);
}

}  // namespace oncue
