#include "app/commands/attach.hpp"

#include <future>

#include <fmt/core.h>

#include "actors/cluster_store/cluster_store.hpp"
#include "actors/cluster_store/requests.hpp"
#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/webhooks/webhooks.hpp"
#include "app/commands/commands.hpp"
#include "app/daemon/hang_guard.hpp"
#include "app/daemon/observer_setup.hpp"
#include "app/daemon/peer_server.hpp"
#include "app/daemon/periodic_task.hpp"
#include "app/daemon/role_settings.hpp"
#include "app/install/delegated_auth.hpp"
#include "app/install/installer.hpp"
#include "app/install/preflight.hpp"
#include "app/install/webhook_server.hpp"
#include "app/io/logging.hpp"

namespace oncue {
namespace {

/// How often a standby polls the Lease, so that it takes over promptly when the leader resigns.
constexpr Duration standby_poll{250};
constexpr auto store_failure = "the link to the cluster failed";

/// One replica of `oncue attach`. The order of the members matters: each must outlive those after it.
class Replica {
 public:
  Replica(const AttachOptions& options, const StopSignals& signals)
      : options_(options),
        signals_(signals),
        log_(make_logger(options.log_format == "json")),
        access_(find_cluster(options.cluster.kubeconfig, options.cluster.context)),
        own_client_(access_, {}),
        found_(find_configuration(options.configuration, options.job_kinds, access_, editor_)),
        role_settings_(options.hub, file_.configuration, *log_),
        client_(std::make_unique<ApiClient>(
            access_, ClientLimits{file_.cluster.client_connection.qps,
                                  static_cast<double>(file_.cluster.client_connection.burst)})),
        review_client_(std::make_unique<ApiClient>(access_, ClientLimits{50, 100})),
        owner_client_(std::make_unique<ApiClient>(access_, ClientLimits{})),
        installer_(editor_, options.install),
        election_(own_client_, election(), found_.kueues_lease),
        webhook_server_(options.webhook_listen, access_, file_),
        system_(!options.hub.peers.empty()),
        environment_(system_.environment(within_rights(file_.configuration, own_client_, *log_), log_)) {
    environment_.on_failure = [](const std::exception&) { StopSignals::fail(); };
    environment_.meters = new_meters();
    environment_.watchdog = guard_.watchdog();
    if (!options.hub.peers.empty()) peers_.emplace(environment_, options.hub, options.join_file);
  }

  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  ~Replica() {
    review_client_->stop();
    webhook_server_.stop();
    owner_client_->stop();
    client_->stop();
    maintenance_.finish();
    listing_.finish();
    peers_.reset();
    plane_.reset();
    webhooks_.reset();
    observer_.reset();
    store_.reset();
    // The store uses the client until it ends. The clients hold actor handles, so they must go before the
    // system.
    system_.await_actors();
    client_.reset();
    review_client_.reset();
    owner_client_.reset();
  }

  void run() {
    start();
    takeover_.note_serving();
    log_->info("attached to {}, with the webhooks on port {}", access_.url, webhook_server_.port());
    do {
      if (advance_takeover()) follow_lease();
      maintenance_.start_if_due([this, leads = plane_.has_value()] { maintain(leads); });
      if (peers_) listing_.start_if_due([this] { list_replicas(); });
    } while (!signals_.wait(plane_ ? election().retry_period : std::min(standby_poll, election().retry_period),
                            store_failure));
    log_->info("stopping");
    webhook_server_.stop_keeping_connections();
    hand_over();
    write_events(**store_, *log_);
    // The Service goes on routing webhook requests to this Pod for a while.
    if (access_.from_inside) signals_.wait(Seconds(5), store_failure);
  }

 private:
  const LeaderElection& election() const { return file_.cluster.leader_election; }
  const std::string& home() const { return file_.configuration.namespace_; }

  /// While Kueue or another oncue runs, the CRDs' conversion webhook is left pointing at it. So are the
  /// admission webhooks, if they are reached by a URL and not through the Service.
  void start() {
    // Outside a Pod nothing is changed before the checks have passed. In a Pod the webhooks may be installed
    // already, and must be answered meanwhile.
    while (!access_.from_inside && takeover_.advance() == Takeover::State::Undecided &&
           takeover_.could_read()) {
      if (signals_.wait(standby_poll, store_failure)) throw BadInput("stopped before the checks had ended");
    }
    if (takeover_.state() == Takeover::State::Refused) throw BadInput(takeover_.advice());
    installer_.ensure_namespace(home());
    installer_.require_webhooks();
    renew_certificate();
    if (takeover_.is_vacant()) take_definitions();
    store_.emplace(start_cluster_store(environment_, client_.get()));
    // These actors get no watchdog, or a client's slow request could end the process. A hang still shows,
    // because the webhooks actor answers /healthz.
    auto for_clients = environment_;
    for_clients.watchdog = nullptr;
    webhooks_.emplace(
        start_webhooks(for_clients, **store_, [&client = *owner_client_](HttpRequest request, auto take) {
          client.send({std::move(request), std::move(take)});
        }));
    observer_.emplace(start_observer(for_clients, **store_, observer_settings([this] {
                                       if (!election().leader_elect) return "standalone";
                                       return leads_ ? "leader" : "follower";
                                     })));
    // /readyz answers 200 even while a role is vacant, because an unready replica gets no webhook requests.
    webhook_server_.start(delegated_auth(*review_client_, front_proxy_, posting_to(**observer_)),
                          role_settings_.in_front_of(**webhooks_, 200));
    role_settings_.forget_vacancies();
    if (peers_) {
      peers_->start(installer_.shared_authority(home(), "peers.pem"),
                    "the entry peers.pem of the Secret oncue-authority");
      list_replicas();
    }
    const bool leads_next = takeover_.is_vacant() && takeover_.state() == Takeover::State::Cleared;
    if (leads_next || webhook_server_.route().url.empty())
      installer_.ensure_webhooks(webhook_server_.route(), environment_.configuration, leads_next);
  }

  /// Returns whether this replica may compete for the Lease.
  bool advance_takeover() {
    const auto before = takeover_.state();
    if (before == Takeover::State::Cleared) return true;
    const auto state = takeover_.advance();
    if (state == Takeover::State::Refused && before != state) {
      if (!access_.from_inside) throw BadInput(takeover_.advice());
      log_->error(takeover_.advice());
    }
    // Objects stored in an older API version can be listed only once oncue serves the conversion webhook.
    if (takeover_.is_vacant() && !takeover_.could_read() && !std::exchange(tried_conversion_, true)) {
      maintenance_.finish();
      take_definitions();
    }
    return state == Takeover::State::Cleared;
  }

  void follow_lease() {
    const bool leads = election_.try_to_lead();
    if (!leads && election_.lost_to_kueue()) takeover_.reset();
    if (const auto problem = election_.problem();
        std::exchange(lease_problem_, problem) != problem && !problem.empty()) {
      log_->warn("cannot take or renew the lease: {}", problem);
    }
    if (leads && !plane_) {
      lead();
    } else if (!leads && (plane_ || !said_standby_)) {
      log_->log(plane_ ? spdlog::level::warn : spdlog::level::info, "{}standing by",
                plane_ ? "lost the lease; " : "");
      stop_leading();
    }
    said_standby_ = true;
  }

  void lead() {
    log_->info("leading");
    leads_ = true;
    const auto still_leading = [term = election_.term(), stopping = stopping_] { return !*stopping && term(); };
    post(**store_, Lead{still_leading});
    const auto call = [&client = *client_, still_leading](HttpRequest request,
                                                          std::function<void(HttpResponse)> take) {
      client.send({std::move(request), std::move(take), Urgency::High, still_leading});
    };
    auto settings = role_settings_.settings();
    settings.still_leading = still_leading;
    // The installed RBAC rules may not cover the Lease of the shard assignments. Without `--peers` it is
    // dispensable.
    plane_.emplace(environment_, **store_,
                   AssignmentsLease{call, election().resource_namespace, file_.text, !peers_}, settings);
    if (peers_) peers_->route_to(plane_->hub());
    maintenance_.make_due();
  }

  void stop_leading() {
    leads_ = false;
    if (peers_) peers_->route_to(HubInbox());
    plane_.reset();
    role_settings_.forget_vacancies();
  }

  void renew_certificate() {
    front_proxy_.reread(editor_);
    webhook_server_.renew([this] { return installer_.shared_authority(home(), "ca.pem"); },
                          front_proxy_.authority());
  }

  /// A missing right must not keep Kueue's webhooks in place, where they would block the cluster.
  void record_kueue() const try { found_.kueue.record(found_.adopted); } catch (const Forbidden& error) {
    log_->warn("`oncue rollback` will not be able to restore Kueue's webhooks: {}", error.what());
  }

  void take_definitions() {
    record_kueue();
    installer_.ensure_definitions(webhook_server_.route());
  }

  void maintain(bool leads) {
    renew_certificate();
    if (!leads) return;
    installer_.ensure_webhooks(webhook_server_.route(), environment_.configuration, true);
    take_definitions();
    found_.kueue.remove_webhooks();
    const auto proxy = front_proxy_.settings();
    for (const auto* api : visibility_apis()) {
      if (proxy) installer_.ensure_visibility(*api, webhook_server_.route(), !proxy->authority.empty());
    }
  }

  void list_replicas() { peers_->list(installer_.shared_addresses(home(), peers_->address())); }

  /// Releases the Lease only once none of our writes can still land, since one could land after the next
  /// leader's initial list. If they take too long, the Lease is left to expire.
  void hand_over() {
    if (!plane_) return;
    const bool finished = stop_writes(**store_, *environment_.watchdog, write_limit);
    *stopping_ = true;
    stop_leading();
    if (finished) election_.resign();
  }

  const AttachOptions& options_;
  const StopSignals& signals_;
  std::shared_ptr<spdlog::logger> log_;
  ClusterAccess access_;
  /// For the Lease and the installer, which must not wait behind the controllers' calls.
  ApiClient own_client_;
  ClusterEditor editor_{own_client_, *log_};
  AttachConfiguration found_;
  const ConfigurationFile& file_ = found_.file;
  RoleSettings role_settings_;
  std::unique_ptr<ApiClient> client_;
  /// For the TokenReviews and SubjectAccessReviews of the observer's callers.
  std::unique_ptr<ApiClient> review_client_;
  /// For the webhooks' reads. The API server is waiting for those, so they have no limit on their rate.
  std::unique_ptr<ApiClient> owner_client_;
  Installer installer_;
  Election election_;
  FrontProxy front_proxy_;
  WebhookServer webhook_server_;
  HangGuard guard_{log_};
  ThreadedSystem system_;
  Environment environment_;
  Takeover takeover_{found_, environment_.configuration, options_.takeover, editor_, election_};
  std::optional<Owned<ClusterStoreHandle>> store_;
  std::optional<Owned<WebhooksHandle>> webhooks_;
  std::optional<Owned<ObserverHandle>> observer_;
  std::atomic<bool> leads_ = false;
  std::optional<Plane> plane_;
  std::optional<PeerServer> peers_;
  std::shared_ptr<std::atomic<bool>> stopping_ = std::make_shared<std::atomic<bool>>();
  std::string lease_problem_;
  bool tried_conversion_ = false;
  bool said_standby_ = false;
  PeriodicTask maintenance_{std::chrono::minutes(1), log_};
  PeriodicTask listing_{Seconds(1), log_};
};

/// Runs the control plane on a real cluster until a signal stops it. Throws if it cannot start.
int attach(const AttachOptions& options) {
  const StopSignals signals;
  options.shadow ? run_shadow(options, signals) : Replica(options, signals).run();
  return 0;
}

}  // namespace

void add_attach_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "attach", "Run the control plane on a real cluster, in Kueue's place",
                  "oncue attach --install --webhook-listen 192.0.2.10:9443", attach);
  add_cluster_options(command, options.cluster);
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  const auto writes = {
      command.add_flag("--install", options.install, "Apply oncue's namespace, definitions and webhooks first"),
      command
          .add_option("--webhook-listen", options.webhook_listen,
                      "Serve the webhooks here, and point the cluster at this address")
          ->type_name("HOST:PORT"),
      command.add_flag("--take-over", options.takeover.stop_kueue,
                       "Stop Kueue and take its place, if that would disturb no job")};
  command.add_flag("--ignore-unsupported", options.takeover.ignore_unsupported,
                   "Go on though objects in the cluster depend on what oncue does not do");
  command.add_flag("--allow-disruption", options.takeover.allow_disruption,
                   "Go on though that stops running jobs");
  auto* shadow = command.add_flag("--shadow", options.shadow,
                                  "Only read, beside Kueue, and report where oncue would differ");
  for (auto* option : writes) shadow->excludes(option);
  command
      .add_option("--lasting-after", options.lasting_after,
                  "How long Kueue may lag before a difference counts as lasting")
      ->type_name("DURATION")
      ->capture_default_str()
      ->needs(shadow);
  auto* peers = add_hub_options(command, options.hub)->excludes(shadow);
  peers->needs(
      command.add_option("--join-file", options.join_file, "Where to write the file that oncue join needs")
          ->type_name("FILE")
          ->needs(peers));
  add_log_format(command, options.log_format);
}

}  // namespace oncue
