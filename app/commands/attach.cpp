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
#include "app/install/preflight.hpp"
#include "app/install/webhook_server.hpp"
#include "app/io/configuration_files.hpp"
#include "app/io/logging.hpp"
#include "net/kubernetes/leader_elector.hpp"

namespace oncue {
namespace {

struct AttachOptions {
  ClusterOptions cluster;
  std::string configuration;
  std::vector<std::string> job_kinds;
  std::string webhook_listen;
  HubOptions hub;
  std::string join_file;
  std::string log_format = "text";
  bool install = false;
  bool ignore_unsupported = false;
};

using Clock = std::chrono::steady_clock;

/// How often a standby polls the Lease, so that it takes over promptly when the leader resigns.
constexpr Duration standby_poll{250};
constexpr auto store_failure = "the link to the cluster failed";
constexpr std::string_view identity_prefix = "oncue_";

std::string new_identity() { return fmt::format("{}{}_{:016x}", identity_prefix, host_name(), random_seed()); }

/// One replica of `oncue attach`. The order of the members matters: each must outlive those after it.
class Replica {
 public:
  Replica(const AttachOptions& options, const StopSignals& signals)
      : options_(options),
        signals_(signals),
        log_(make_logger(options.log_format == "json")),
        file_(read_configuration(options.configuration, options.job_kinds, *log_)),
        role_settings_(options.hub, file_.configuration, *log_),
        access_(find_cluster(options.cluster.kubeconfig, options.cluster.context)),
        client_(std::make_unique<ApiClient>(
            access_, ClientLimits{file_.cluster.client_connection.qps,
                                  static_cast<double>(file_.cluster.client_connection.burst)})),
        review_client_(std::make_unique<ApiClient>(access_, ClientLimits{50, 100})),
        own_client_(access_, {}),
        installer_(own_client_, *log_, options.install),
        elector_(own_client_, election(), new_identity()),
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
    webhook_server_.stop();
    review_client_->stop();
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
  }

  void run() {
    start();
    log_->info("attached to {}, with the webhooks on port {}", access_.url, webhook_server_.port());
    do {
      if (!cleared_ && Clock::now() >= next_check_) check_again();
      if (cleared_) follow_lease();
      maintenance_.start_if_due([this, leads = plane_.has_value()] { maintain(leads); });
      if (peers_) listing_.start_if_due([this] { list_replicas(); });
    } while (!signals_.wait(plane_ ? election().retry_period : std::min(standby_poll, election().retry_period),
                            store_failure));
    log_->info("stopping");
    hand_over();
    // The Service goes on routing webhook requests to this Pod for a while.
    if (access_.from_inside) signals_.wait(Seconds(5), store_failure);
  }

 private:
  const LeaderElection& election() const { return file_.cluster.leader_election; }
  bool lease_is_free() { return !election().leader_elect || elector_.is_free(); }

  /// While another process holds the Lease, the CRDs' conversion webhook is left pointing at it. So are the
  /// admission webhooks, if they are reached by a URL and not through the Service.
  void start() {
    check_objects();
    installer_.ensure_namespace(file_.configuration.namespace_);
    const auto proxy = FrontProxy::of(own_client_);
    webhook_server_.renew(installer_, proxy.authority);
    const bool free = lease_is_free();
    if (free) installer_.ensure_definitions(webhook_server_.route());
    store_.emplace(start_cluster_store(environment_, client_.get()));
    // These actors get no watchdog, or a client's slow request could end the process. A hang still shows,
    // because the webhooks actor answers /healthz.
    auto for_clients = environment_;
    for_clients.watchdog = nullptr;
    webhooks_.emplace(start_webhooks(for_clients, **store_));
    observer_.emplace(start_observer(for_clients, **store_, observer_settings([this] {
                                       if (!election().leader_elect) return "standalone";
                                       return leads_ ? "leader" : "follower";
                                     })));
    // /readyz answers 200 even while a role is vacant, because an unready replica gets no webhook requests.
    webhook_server_.start(delegated_auth(*review_client_, proxy.names, posting_to(**observer_)),
                          role_settings_.in_front_of(**webhooks_, 200));
    role_settings_.forget_vacancies();
    if (peers_) {
      peers_->start(installer_.shared_authority(file_.configuration.namespace_, "peers.pem"),
                    "the entry peers.pem of the Secret oncue-authority");
      list_replicas();
    }
    if (free || webhook_server_.route().url.empty())
      installer_.ensure_webhooks(webhook_server_.route(), job_kinds_,
                                 file_.configuration.managed_jobs_namespace_selector);
  }

  /// Checks for objects that oncue cannot take over. In a Pod it then only stays out of the election: the
  /// webhooks are already installed, so exiting would block every Job. Once an oncue holds the Lease such
  /// objects are only logged, so that they cannot keep its replicas from starting.
  void check_objects() {
    std::vector<std::string> blockers;
    bool known = true;
    try {
      blockers = find_blockers(own_client_, election().resource_namespace, job_kinds_);
    } catch (const BadInput& error) {
      blockers = {error.what()};
      known = false;
    }
    cleared_ = blockers.empty() || (known && options_.ignore_unsupported) ||
               (election().leader_elect && elector_.holder().starts_with(identity_prefix));
    if (std::exchange(blockers_, blockers) == blockers) return;
    for (const auto& line : blockers) log_->warn("{}", line);
    if (cleared_ || !known) return;
    constexpr auto advice =
        "oncue cannot take over what is listed above; mend that, or give --ignore-unsupported";
    if (!access_.from_inside) throw BadInput(advice);
    log_->error(advice);
  }

  /// Objects stored in an older API version can be listed only once oncue serves the conversion webhook.
  void check_again() {
    next_check_ = Clock::now() + election().retry_period;
    if (lease_is_free()) installer_.ensure_definitions(webhook_server_.route());
    check_objects();
  }

  void follow_lease() {
    const bool leads = !election().leader_elect || elector_.try_to_lead();
    if (const auto& problem = elector_.problem();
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
    const auto still_leading = [term = elector_.term(), elected = election().leader_elect,
                                stopping = stopping_] { return !*stopping && (!elected || term()); };
    post(**store_, Lead{still_leading});
    const auto call = [&client = *client_, still_leading](HttpRequest request,
                                                          std::function<void(HttpResponse)> take) {
      client.send({std::move(request), std::move(take), Urgency::High, still_leading});
    };
    // The installed RBAC rules may not cover the Lease of the shard assignments. Without `--peers` it is
    // dispensable.
    plane_.emplace(environment_, **store_,
                   AssignmentsLease{call, election().resource_namespace, file_.text, !peers_},
                   role_settings_.settings());
    if (peers_) peers_->route_to(plane_->hub());
    maintenance_.make_due();
  }

  void stop_leading() {
    leads_ = false;
    if (peers_) peers_->route_to(HubInbox());
    plane_.reset();
    role_settings_.forget_vacancies();
  }

  void maintain(bool leads) {
    const auto proxy = FrontProxy::of(own_client_);
    webhook_server_.renew(installer_, proxy.authority);
    if (!leads) return;
    installer_.ensure_webhooks(webhook_server_.route(), job_kinds_,
                               file_.configuration.managed_jobs_namespace_selector);
    installer_.ensure_definitions(webhook_server_.route());
    installer_.remove_kueues_hooks();
    installer_.ensure_visibility(webhook_server_.route(), !proxy.authority.empty());
  }

  void list_replicas() {
    peers_->list(installer_.shared_addresses(file_.configuration.namespace_, peers_->address()));
  }

  /// Releases the Lease only once none of our writes can still land, since one could land after the next
  /// leader's initial list. If they take too long, the Lease is left to expire.
  void hand_over() {
    if (!plane_) return;
    *stopping_ = true;
    stop_leading();
    const auto flushed = std::make_shared<std::promise<void>>();
    auto done = flushed->get_future();
    post(**store_, Flush{[flushed] { flushed->set_value(); }});
    if (done.wait_for(write_limit) == std::future_status::ready && election().leader_elect) elector_.resign();
  }

  const AttachOptions& options_;
  const StopSignals& signals_;
  std::shared_ptr<spdlog::logger> log_;
  ConfigurationFile file_;
  RoleSettings role_settings_;
  ClusterAccess access_;
  std::unique_ptr<ApiClient> client_;
  /// For the TokenReviews and SubjectAccessReviews of the observer's callers.
  std::unique_ptr<ApiClient> review_client_;
  /// For the lease and the installer, which must not wait behind the controllers' calls.
  ApiClient own_client_;
  Installer installer_;
  LeaderElector elector_;
  WebhookServer webhook_server_;
  HangGuard guard_{log_};
  ThreadedSystem system_;
  Environment environment_;
  JobKinds job_kinds_{environment_.configuration};
  std::optional<Owned<ClusterStoreHandle>> store_;
  std::optional<Owned<WebhooksHandle>> webhooks_;
  std::optional<Owned<ObserverHandle>> observer_;
  std::atomic<bool> leads_ = false;
  std::optional<Plane> plane_;
  std::optional<PeerServer> peers_;
  std::shared_ptr<std::atomic<bool>> stopping_ = std::make_shared<std::atomic<bool>>();
  std::string lease_problem_;
  std::vector<std::string> blockers_;
  /// Whether `check_objects` lets this replica compete for the Lease.
  bool cleared_ = false;
  Clock::time_point next_check_;
  bool said_standby_ = false;
  PeriodicTask maintenance_{std::chrono::minutes(1), log_};
  PeriodicTask listing_{Seconds(1), log_};
};

/// Runs the control plane on a real cluster until a signal stops it. Throws if it cannot start.
int attach(const AttachOptions& options) {
  const StopSignals signals;
  Replica(options, signals).run();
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
  command.add_flag("--install", options.install, "Apply oncue's namespace, definitions and webhooks first");
  command
      .add_option("--webhook-listen", options.webhook_listen,
                  "Serve the webhooks here, and point the cluster at this address")
      ->type_name("HOST:PORT");
  command.add_flag("--ignore-unsupported", options.ignore_unsupported,
                   "Go on though objects in the cluster depend on what oncue does not do");
  auto* peers = add_hub_options(command, options.hub);
  peers->needs(
      command.add_option("--join-file", options.join_file, "Where to write the file that oncue join needs")
          ->type_name("FILE")
          ->needs(peers));
  add_log_format(command, options.log_format);
}

}  // namespace oncue
