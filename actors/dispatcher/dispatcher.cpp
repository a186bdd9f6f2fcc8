#include "actors/dispatcher/dispatcher.hpp"

#include "actors/dispatcher/connection.hpp"
#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"

namespace oncue {
namespace {

constexpr Seconds kubeconfig_poll{5};
constexpr Seconds longest_reconnection_delay{10};

/// A key of the work queue: a job, a MultiKueueCluster or a check. A write for a job has a key of its own, with
/// its `object`, so that it holds up nothing else of the job.
struct Item {
  JobKey job;
  Subject object;

  std::string text() const { return job.type.empty() ? object.text() : job.type + " " + job.key.text(); }
  auto operator<=>(const Item&) const = default;
};

Item item_of_cluster(const std::string& name) { return {.object = {MultiKueueCluster::kind, {.name = name}}}; }

/// A worker that refuses the credentials is not down, and nobody should be advised to give it up.
ConditionState link_failure(const LinkLost& loss) {
  if (loss.code != 401) return {false, "ClientConnectionFailed", loss.problem};
  return {false, "BadKubeConfig",
          "The worker answers Unauthorized; put a valid token or certificate in the kubeconfig"};
}

class Dispatcher {
 public:
  Dispatcher(const DispatcherHandle& self, Environment environment, const Store<DispatcherEdit>& store,
             DispatchInbox inbox, HubServices hub, ConnectWorker connect)
      : self_(self),
        environment_(std::move(environment)),
        inbox_(std::move(inbox)),
        hub_(std::move(hub)),
        connect_(std::move(connect)),
        index_(environment_.configuration, environment_.now()),
        agenda_(self, environment_, store, "dispatcher",
                connect_ && environment_.configuration.multi_kueue.enabled ? index_.kinds() : kinds<>()) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
  }

  void on(const Written& written) {
    const auto* found = agenda_.subject_of(written);
    if (!found) return;
    const auto item = *found;
    // After a refusal nothing has changed, and the job must wait for the backoff.
    if (written.outcome == Outcome::Done || written.outcome == Outcome::Conflict) observe(*written.current);
    if (written.current && !item.job.type.empty()) index_.take_read(item.job, *written.current);
    agenda_.settle(written);
    if (item.object.kind != MultiKueueCluster::kind) return;
    workers_.set_writing(item.object.key.name, agenda_.is_in_flight(item));
    are_workers_changed_ = true;
    agenda_.alarm().soon();
  }

  void on(const Wake& wake) {
    agenda_.look_at_due(wake, [this](const Item& item) { reconcile(item); });
    follow_workers();
    if (requested_ == serial_) post(hub_, ConfirmTerm{serial_++});
  }

  void on(const ConfirmTerm& answer) {
    confirmed_ = answer.serial;
    for (auto& [name, worker] : links_) {
      if (worker.connection) touch(worker.connection->send(confirmed_));
    }
  }

  void on(const Kubeconfig& read) {
    for (auto& [name, worker] : links_) {
      if (worker.source != read.source || (worker.kubeconfig == read.text && read.problem.empty())) continue;
      worker.kubeconfig = read.text;
      worker.failures = 0;
      worker.connect_at = {};
      disconnect(name, read.problem.empty()
                           ? std::nullopt
                           : std::optional(ConditionState{false, "BadKubeConfig", read.problem}));
    }
  }

  void on(const FromWorker& message) {
    const auto at = find_link(message.envelope.epoch);
    if (at == links_.end()) return;
    auto& [name, worker] = *at;
    auto& connection = *worker.connection;
    const auto& payload = message.envelope.payload;
    if (const auto* news = std::get_if<Changes>(&payload)) {
      if (!connection.is_listed()) set_link(name, ConditionState{true, "Active", "Connected"});
      worker.failures = 0;
      touch(connection.take(*news));
    } else {
      touch(connection.take(std::get<Written>(payload)));
      touch(connection.send(confirmed_));
    }
  }

  void on(const LinkLost& loss) {
    const auto at = find_link(loss.link);
    if (at == links_.end()) return;
    auto& [name, worker] = *at;
    worker.connect_at =
        environment_.now() + backoff(Duration(500), longest_reconnection_delay, ++worker.failures);
    const auto why = link_failure(loss);
    // Each attempt may fail in other words, which are not worth a write.
    if (worker.failures == 1 || why.reason != worker.problem.reason) worker.problem = why;
    disconnect(name, worker.problem);
  }

  void on(Estimated answer) {
    touch(
        index_.take_estimate(answer.workload, answer.cluster, std::move(answer.estimate), environment_.now()));
    if (const auto* worker = lookup(links_, answer.cluster); worker && worker->connection)
      worker->connection->take_answer();
  }

 private:
  struct Worker {
    std::optional<KubeconfigSource> source;
    /// Empty until it has been read, and while it cannot be.
    std::string kubeconfig;
    Time read_at;
    std::unique_ptr<Connection> connection;
    Time connect_at;
    std::int64_t failures = 0;
    ConditionState problem;
    /// What the jobs were last reconciled with.
    WorkerState state;
  };

  std::map<std::string, Worker>::iterator find_link(Epoch number) {
    return std::ranges::find_if(links_, [&](const auto& entry) {
      return entry.second.connection && entry.second.connection->number() == number;
    });
  }

  void touch(const DispatchIndex::Jobs& jobs) {
    for (const auto& job : jobs) agenda_.touch({job});
  }

  void observe(const Change& change) {
    const auto subject = subject_of(change.object);
    const bool was_check = subject.kind == AdmissionCheck::kind && workers_.checks().contains(subject.key);
    if (!workers_.observe(change)) return touch(index_.observe(change));
    if (subject.kind == MultiKueueCluster::kind) agenda_.touch({.object = subject});
    for (const auto& [key, check] : workers_.checks()) agenda_.touch({.object = {AdmissionCheck::kind, key}});
    are_workers_changed_ = true;
    if (subject.kind == MultiKueueConfig::kind ||
        (subject.kind == AdmissionCheck::kind && was_check != workers_.checks().contains(subject.key)))
      touch(index_.all_jobs());
  }

  /// Reconciles every job if what may be concluded about some worker has changed.
  void follow_workers() {
    const auto now = environment_.now();
    bool differs =
        !workers_.checks().empty() && now >= workers_.trusted_from() && !std::exchange(is_trusted_, true);
    if (!is_trusted_ && !workers_.checks().empty()) agenda_.alarm().at(workers_.trusted_from());
    if (std::exchange(are_workers_changed_, false)) {
      for (auto& [name, worker] : links_) {
        const auto state = workers_.state_of(name, now);
        differs = std::exchange(worker.state, state) != state || differs;
      }
    }
    if (differs) touch(index_.all_jobs());
  }

  void set_link(const std::string& cluster, std::optional<ConditionState> outcome) {
    workers_.set_link(cluster, std::move(outcome));
    are_workers_changed_ = true;
    agenda_.touch(item_of_cluster(cluster));
  }

  void disconnect(const std::string& cluster, std::optional<ConditionState> why) {
    auto& connection = links_.at(cluster).connection;
    if (connection && connection->is_listed()) index_.forget(cluster);
    connection.reset();
    set_link(cluster, std::move(why));
  }

  void reconcile(const Item& item) {
    if (item.job.type.empty() && item.object.kind == MultiKueueCluster::kind)
      return reconcile_cluster(item.object.key.name);
    if (!item.job.type.empty())
      return item.object.kind.empty() ? reconcile_job(item.job) : agenda_.touch({item.job});
    if (auto check = workers_.updated_check(item.object.key, environment_.now()))
      agenda_.write(item, SetStatus<AdmissionCheck>{std::move(*check)});
  }

  void reconcile_cluster(const std::string& name) {
    const auto now = environment_.now();
    const auto item = item_of_cluster(name);
    const auto cluster = value_of(workers_.clusters(), item.object.key);
    if (!cluster) return retire(name);
    auto& worker = links_[name];
    const auto& source = cluster->spec.cluster_source.kube_config;
    if (worker.source != source) {
      worker = {.source = source, .connection = std::move(worker.connection), .state = worker.state};
      disconnect(name, std::nullopt);
    }
    if (!source) {
      workers_.set_link(
          name, ConditionState{false, "BadClusterProfile", "oncue reads no ClusterProfile; give a kubeConfig"});
    } else if (worker.read_at <= now) {
      post(hub_, ReadKubeconfig{*source});
      worker.read_at = now + (worker.kubeconfig.empty() ? Seconds(1) : kubeconfig_poll);
    }
    if (!worker.connection && !worker.kubeconfig.empty() && worker.connect_at <= now) connect(name, worker);
    if (auto next = workers_.updated_cluster(item.object.key, now)) {
      const auto& active = *find_condition(next->status.conditions, names::active);
      agenda_.announce(MultiKueueCluster::kind, next->metadata,
                       {active.reason, active.message, active.status != "True"});
      workers_.set_writing(name, true);
      are_workers_changed_ = true;
      agenda_.write(item, SetStatus<MultiKueueCluster>{std::move(*next)});
    }
    const bool retries = !worker.connection && !worker.kubeconfig.empty();
    if (source) agenda_.touch_at(item, std::min(worker.read_at, retries ? worker.connect_at : never));
  }

  /// The link to a deleted cluster stays until its jobs have been stopped there.
  void retire(const std::string& name) {
    auto* worker = lookup(links_, name);
    if (!worker) return;
    if (worker->connection && worker->connection->is_listed() && index_.has_copies_on(name))
      return agenda_.touch_at(item_of_cluster(name), environment_.now() + kubeconfig_poll);
    index_.forget(name);
    workers_.set_link(name, std::nullopt);
    links_.erase(name);
    touch(index_.all_jobs());
  }

  void connect(const std::string& name, Worker& worker) try {
    worker.connection = std::make_unique<Connection>(environment_, self_, ++last_link_, name, connect_,
                                                     worker.kubeconfig, index_);
  } catch (const BadInput& error) {
    worker.connect_at = never;
    set_link(name,
             ConditionState{false, "BadKubeConfig", std::string("The kubeconfig is refused: ") + error.what()});
  }

  void reconcile_job(const JobKey& job) {
    const auto now = environment_.now();
    auto steps = index_.reconcile(job, now, [&](const Subject& object) {
      const auto* refusal = agenda_.refusal({job, object});
      return refusal && refusal->is_lasting();
    });
    for (auto& [name, report] : steps.reports) post(inbox_, std::move(report));
    if (!steps.reports.empty()) no_later_than(steps.reconcile_at, now + report_repeat_interval);
    for (auto& edit : steps.edits) {
      const Item item{job, subject_of(edit.edit().object)};
      if (!agenda_.is_in_flight(item)) agenda_.write(item, std::move(edit));
    }
    for (auto& [cluster, edit] : steps.worker_edits) {
      links_.at(cluster).connection->enqueue({job, std::move(edit), serial_});
      requested_ = serial_;
    }
    for (auto& [cluster, copy] : steps.questions) links_.at(cluster).connection->ask(std::move(copy));
    agenda_.touch_at({job}, steps.reconcile_at);
  }

  Handle<FromWorker, LinkLost, Estimated> self_;
  Environment environment_;
  DispatchInbox inbox_;
  HubServices hub_;
  ConnectWorker connect_;
  DispatchIndex index_;
  Workers& workers_ = index_.workers();
  Agenda<Item, DispatcherEdit> agenda_;
  std::map<std::string, Worker> links_;
  Epoch last_link_ = 0;
  bool are_workers_changed_ = false;
  bool is_trusted_ = false;
  /// Of `ConfirmTerm`: the next to send, the last that a write waits for, and the last that has come back.
  std::uint64_t serial_ = 1;
  std::uint64_t requested_ = 0;
  std::uint64_t confirmed_ = 0;
};

}  // namespace

DispatcherHandle start_dispatcher(const Environment& environment, const Store<DispatcherEdit>& store,
                                  const DispatchInbox& workloads, const HubServices& hub,
                                  const ConnectWorker& connect) {
  return spawn<Dispatcher, DispatcherHandle>(environment, store, workloads, hub, connect);
}

}  // namespace oncue
