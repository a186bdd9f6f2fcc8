#include "actors/hub/hub.hpp"

#include "actors/support/alarm.hpp"
#include "actors/support/forwarder.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/sharding/workload_router.hpp"

namespace oncue {
namespace {

class Hub {
 public:
  Hub(const HubHandle& self, Environment environment, StoreHandle store, KeeperInbox keeper, const Split& split,
      HubHooks hooks)
      : self_(self),
        environment_(std::move(environment)),
        alarm_(self, environment_),
        store_(std::move(store)),
        keeper_(std::move(keeper)),
        split_(split),
        hooks_(std::move(hooks)),
        assignments_(split),
        router_(split, admits_one_at_a_time(environment_.configuration), to_schedulers()) {
    post(keeper_, Recall{self});
  }

  void on(Connect connection) {
    outlets_[connection.process] = std::move(connection.outlet);
    if (!directory_.addresses.empty()) outlets_[connection.process]({.payload = directory_});
  }

  void on(const Disconnect& loss) {
    outlets_.erase(loss.process);
    const auto* offer = lookup(assignments_.processes(), loss.process);
    if (!offer) return;
    environment_.log->warn("process {} has left: {}", offer->name, loss.why);
    assignments_.depart(loss.process);
    settle();
  }

  void on(Directory directory) {
    directory_ = std::move(directory);
    for (const auto& [process, outlet] : outlets_) outlet({.payload = directory_});
  }

  void on(Recorded recorded) {
    const bool first = !assignments_.last_epoch();
    assignments_.continue_after(recorded.epoch);
    recorded_ = recorded.epoch;
    if (first) return settle();
    begin_recorded();
    if (unrecorded_.empty()) show_vacancies();
  }

  void on(const Wake& wake) {
    alarm_.rang(wake);
    if (!unrecorded_.empty()) show_vacancies();
    if (const auto deadline = assignments_.next_deadline())
      *deadline <= environment_.now() ? settle() : alarm_.at(*deadline);
  }

  void on(FromProcess message) {
    auto& payload = message.envelope.payload;
    if (auto* offer = std::get_if<RoleOffer>(&payload); offer && outlets_.contains(message.process)) {
      if (message.process != hub_process) environment_.log->info("process {} has joined", offer->name);
      assignments_.arrive(message.process, std::move(*offer));
      return settle();
    }
    auto* controller = lookup(controllers_, message.envelope.epoch);
    if (controller && controller->term.process == message.process)
      std::visit([&](auto& each) { take(*controller, each); }, payload);
  }

  void on(FromStore message) {
    auto& [epoch, payload, counts] = message.envelope;
    auto* controller = lookup(controllers_, epoch);
    if (auto* news = std::get_if<Changes>(&payload)) {
      if (epoch == 0) router_.observe(news->changes);
      if (controller) send_changes(*controller, std::move(news->changes));
    } else if (controller && std::holds_alternative<Kubeconfig>(payload)) {
      send(*controller, std::move(payload));
    } else if (controller) {
      tell_outcome(*controller, std::get<Written>(std::move(payload)));
    }
  }

 private:
  /// A running controller: one term of one shard.
  struct Controller {
    Term term;
    /// Where the store sends this controller's changes and replies.
    Watcher watcher;
    bool caught_up = false;
  };

  void settle() {
    if (!assignments_.last_epoch() || !assignments_.processes().contains(hub_process)) return;
    const auto [ended, begun] = assignments_.settle(environment_.now());
    for (const auto& term : ended) end(term);
    unrecorded_.insert(unrecorded_.end(), begun.begin(), begun.end());
    post(keeper_, AssignmentsRecord::of(assignments_));
    if (const auto deadline = assignments_.next_deadline()) alarm_.at(*deadline);
    // Report a newly assigned shard as vacant only if storing its epoch takes over a second.
    if (unrecorded_.empty()) return show_vacancies();
    alarm_.at(environment_.now() + Seconds(1));
  }

  /// A shard is vacant until its controller has been started.
  void show_vacancies() {
    std::vector<std::string> shards;
    for (const auto& shard : assignments_.shards()) {
      if (!epochs_.contains(shard)) shards.push_back(shard.text());
    }
    const auto vacant = joined(shards, ", ");
    if (hooks_.on_vacancies) hooks_.on_vacancies(vacant);
    if (std::exchange(vacant_, vacant) == vacant) return;
    vacant.empty() ? environment_.log->info("every role is held")
                   : environment_.log->warn("work waits, because no process holds: {}", vacant);
  }

  void end(const Term& term) {
    const auto controller = controllers_.extract(term.epoch);
    if (!controller) return;
    epochs_.erase(term.shard);
    if (const auto* outlet = lookup(outlets_, term.process)) (*outlet)({term.epoch, Dismiss{}});
    if (term.shard.role == Role::Scheduler) router_.remove_scheduler(term.shard.part);
    if (term.shard.role == Role::Workloads) router_.remove_workload_controller(term.shard.part);
  }

  void begin_recorded() {
    std::erase_if(unrecorded_, [&](const Term& term) {
      if (!assignments_.term(term.epoch)) return true;
      if (term.epoch > recorded_) return false;
      if (term.process != hub_process) {
        environment_.log->info("process {} holds {} in epoch {}",
                               assignments_.processes().at(term.process).name, term.shard.text(), term.epoch);
      }
      epochs_[term.shard] = term.epoch;
      send(controllers_[term.epoch] = {term, watcher_for(term.epoch)},
           Begin{term.shard, environment_.configuration});
      return true;
    });
  }

  Watcher watcher_for(Epoch epoch) const {
    return Forwarder<Watcher>::make(*environment_.system, epoch, [self = self_](Envelope envelope) {
      post(self, FromStore{std::move(envelope)});
    });
  }

  void send(const Controller& controller, AnyMessage payload) const {
    outlets_.at(controller.term.process)({controller.term.epoch, std::move(payload), controller.caught_up});
  }

  Controller& scheduler(std::uint32_t part) {
    return controllers_.at(epochs_.at({Role::Scheduler, part, split_.schedulers}));
  }

  WorkloadRouter::Outlets to_schedulers() {
    return {[this](auto part, auto changes) { send(scheduler(part), Changes{std::move(changes)}); },
            [this](auto part, const Key& key, const WorkloadState& state) {
              as_message(key, state, [&](auto message) { send(scheduler(part), std::move(message)); });
            },
            [this](auto part, auto reassignment) { send(scheduler(part), Reassign{std::move(reassignment)}); },
            [this](auto part) {
              send(scheduler(part), CaughtUp{});
              scheduler(part).caught_up = true;
            }};
  }

  /// Sends to the workload controller that owns `workload`. If that shard is vacant, a report is dropped, and
  /// its sender repeats it. No decisions are made while it is vacant.
  void to_workload_controller(const Key& workload, AnyMessage payload) const {
    send_if_held({Role::Workloads, writer_of(workload, split_.workloads), split_.workloads},
                 std::move(payload));
  }

  void send_if_held(const Shard& shard, AnyMessage payload) const {
    if (const auto* epoch = lookup(epochs_, shard)) send(controllers_.at(*epoch), std::move(payload));
  }

  void to_workload_controller(std::optional<Decision> decision) const {
    if (!decision) return;
    const auto workload = ticket_of(*decision).key;
    to_workload_controller(workload,
                           std::visit([](auto& each) { return AnyMessage(std::move(each)); }, *decision));
  }

  void send_changes(Controller& controller, std::vector<Change> changes) {
    const auto& shard = controller.term.shard;
    if (shard.parts > 1) {
      if (shard.role == Role::Workloads) router_.note_arrivals(changes);
      for (const auto& change : std::exchange(changes, {})) {
        if (auto heard = change_for_shard(shard, change)) changes.push_back(std::move(*heard));
      }
    }
    if (!changes.empty() || !controller.caught_up) send(controller, Changes{std::move(changes)});
    controller.caught_up = true;
  }

  void tell_outcome(const Controller& controller, Written written) {
    const auto& shard = controller.term.shard;
    if (written.current && shard.role == Role::Scheduler) {
      router_.observe({*written.current});
    } else if (written.current && shard.parts > 1) {
      if (shard.role == Role::Workloads) router_.note_arrivals({*written.current});
      written.current = change_for_shard(shard, *written.current).value_or(*written.current);
    }
    send(controller, std::move(written));
  }

  /// Where the store is to reply. It bypasses the hub if the controller runs in this process and needs its
  /// changes unfiltered.
  static Watcher reply_address(const Controller& controller, const Watcher& own) {
    const auto& [shard, process, epoch, began] = controller.term;
    return process == hub_process && shard.parts == 1 && shard.role != Role::Scheduler ? own
                                                                                       : controller.watcher;
  }

  /// All schedulers share the hub's one subscription, so that they and the router see queues change in the
  /// same order.
  void take(const Controller& controller, Subscribe& subscription) {
    const auto& shard = controller.term.shard;
    if (shard.role != Role::Scheduler)
      return post(store_,
                  Subscribe{shard.text(), reply_address(controller, subscription.watcher), subscription.kinds});
    if (!std::exchange(subscribed_, true)) post(store_, Subscribe{"hub", watcher_for(0), subscription.kinds});
  }

  template <class Owned>
  void take(const Controller& controller, Write<Owned>& write) {
    const auto& shard = controller.term.shard;
    if (shard.role == Role::Scheduler && !router_.owns(shard.part, subject_of(write.edit.edit().object)))
      write.edit = write.edit.as_read();
    write.writer = reply_address(controller, write.writer);
    post(store_, std::move(write));
  }

  void take(const Controller& /*controller*/, Record& record) { post(store_, std::move(record)); }
  void take(const Controller& controller, Introduce& /*message*/) {
    router_.add_scheduler(controller.term.shard.part);
  }
  void take(const Controller& controller, CaughtUp& /*message*/) {
    router_.workload_controller_caught_up(controller.term.shard.part);
  }
  void take(const Controller& /*controller*/, Enqueue& message) { update(std::move(message.pending)); }
  void take(const Controller& /*controller*/, Stall& message) { update(std::move(message.blocked)); }
  void take(const Controller& /*controller*/, Charge& message) { update(std::move(message.occupant)); }
  void take(const Controller& /*controller*/, Release& message) { router_.update(message.workload, {}); }

  void take(const Controller& /*controller*/, StoreUsage& request) {
    send_if_held({Role::Accounting}, request);
  }
  void take(const Controller& /*controller*/, CountBudgets& request) {
    send_if_held({Role::Accounting}, request);
  }
  void take(const Controller& /*controller*/, UsageStored& answer) {
    send_if_held({Role::Jobs, part_of(answer.job, split_.jobs), split_.jobs}, answer);
  }

  void take(const Controller& controller, ReadKubeconfig& request) {
    if (controller.term.shard.role != Role::Dispatcher) return;
    hooks_.read_kubeconfig(request.source, [self = self_, epoch = controller.term.epoch](Kubeconfig read) {
      post(self, FromStore{{epoch, std::move(read)}});
    });
  }
  void take(const Controller& controller, ConfirmTerm& request) {
    if (!hooks_.still_leading || hooks_.still_leading()) send(controller, request);
  }

  template <class Known>
  void update(Known state) {
    const auto key = state.ticket.key;
    router_.update(key, std::move(state));
  }

  void take(const Controller& controller, Failure& failure) {
    const auto term = controller.term;
    const auto& culprit = failure.culprit;
    if (culprit && term.shard.role == Role::Scheduler && router_.blame(*culprit)) {
      environment_.log->error(
          "the scheduler leaves out {}, with its tree if it is a queue or a cohort, until that changes",
          culprit->text());
      to_workload_controller(router_.notice_for(*culprit, failure.what));
    }
    const auto rest = assignments_.fail(term.epoch, environment_.now());
    environment_.log->warn("{} failed in process {}, and starts again in {} ms: {}", term.shard.text(),
                           assignments_.processes().at(term.process).name, rest.count(), failure.what);
    settle();
  }

  /// Forwards decisions and reports. Message types that only the hub should send are ignored.
  template <class Message>
  void take(const Controller& controller, Message& message) {
    if constexpr (requires { message.ticket; }) {
      to_workload_controller(router_.forward_decision(controller.term.shard.part, std::move(message)));
    } else if constexpr (requires { message.basis; }) {
      to_workload_controller(message.basis.key, message);
    }
  }

  Handle<FromStore> self_;
  Environment environment_;
  Alarm alarm_;
  StoreHandle store_;
  KeeperInbox keeper_;
  Split split_;
  HubHooks hooks_;
  ShardAssignments assignments_;
  WorkloadRouter router_;
  std::map<LinkNumber, Outlet> outlets_;
  std::map<Epoch, Controller> controllers_;
  std::map<Shard, Epoch> epochs_;
  std::vector<Term> unrecorded_;
  Epoch recorded_ = 0;
  bool subscribed_ = false;
  std::string vacant_;
  Directory directory_;
};

}  // namespace

HubHandle start_hub(const Environment& environment, const StoreHandle& store, const KeeperInbox& keeper,
                    const Split& split, const HubHooks& hooks) {
  return spawn<Hub, HubHandle>(environment, store, keeper, split, hooks);
}

}  // namespace oncue
