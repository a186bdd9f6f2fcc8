#include "actors/scheduler/scheduler_actor.hpp"

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/model/blame.hpp"
#include "core/scheduling/scheduler.hpp"

namespace oncue {
namespace {

/// A time in which an object's status is not written.
struct Rest {
  Time until;
  /// Whether a write is due when it ends. Empty if the object has not been looked at since it changed.
  std::optional<bool> owed;
};

class SchedulerActor {
 public:
  SchedulerActor(const SchedulerHandle& self, Environment environment, const Store<SchedulerEdit>& store,
                 DecisionInbox workloads)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "scheduler",
                kinds<ClusterQueue, LocalQueue, Cohort, ResourceFlavor, Topology, AdmissionCheck, Namespace,
                      Node, Pod>()),
        workloads_(std::move(workloads)),
        scheduler_(environment_.configuration) {
    post(workloads_, Introduce{self});
  }

  void on(const Changes& news) {
    bool stirred = !std::exchange(synced_, true);
    for (const auto& change : news.changes) {
      const auto [kind, key] = subject_of(change.object);
      stirred = blaming(kind, key, [&] { return scheduler_.observe(change, environment_.now()); }) || stirred;
    }
    if (stirred) agenda_.alarm().soon();
  }

  void on(const Written& written) {
    if (written.outcome == Outcome::Done || written.outcome == Outcome::Conflict) {
      scheduler_.observe(*written.current, environment_.now());
    }
    const auto subject = agenda_.settle(written);
    if (const auto sent = subject ? sent_at_.extract(*subject) : decltype(sent_at_)::node_type()) {
      const auto now = environment_.now();
      rests_[*subject] = {now + rest_after(now - sent.mapped())};
    }
  }

  void on(Enqueue message) { update(std::move(message.pending)); }
  void on(Stall message) { update(std::move(message.blocked)); }
  void on(Charge message) { update(std::move(message.occupant)); }

  void on(const Release& message) {
    scheduler_.forget(message.workload);
    agenda_.alarm().soon();
  }

  void on(const Reassign& message) {
    caught_up_ = false;
    scheduler_.reassign(message.reassignment, environment_.now());
  }

  void on(CaughtUp /*message*/) {
    caught_up_ = true;
    agenda_.alarm().soon();
  }

  void on(const Wake& wake) {
    if (!synced_ || !caught_up_) return agenda_.alarm().rang(wake);
    const auto now = environment_.now();
    for (auto& decision : decide(now)) {
      std::visit([&](auto& each) { post(workloads_, std::move(each)); }, decision);
    }
    for (const auto& subject : scheduler_.take_stale()) {
      if (auto* rest = lookup(rests_, subject); rest && rest->owed == false) rest->owed.reset();
      agenda_.touch(subject);
    }
    agenda_.look_at_due(wake, [&](const Subject& subject) { keep_up(subject, now); });
    if (const auto deadline = scheduler_.next_deadline()) agenda_.alarm().at(*deadline);
  }

 private:
  template <class WorkloadState>
  void update(WorkloadState state) {
    const auto key = state.ticket.key;
    blaming(Workload::kind, key, [&] { scheduler_.update(std::move(state)); });
    agenda_.alarm().soon();
  }

  std::vector<Decision> decide(Time now) {
    if (!environment_.meters) return scheduler_.decide(now);
    const auto began = Meter::Clock::now();
    auto decisions = scheduler_.decide(now);
    const auto admits = [](const Decision& each) { return std::holds_alternative<Reserve>(each); };
    if (!decisions.empty())
      count_admission_attempt(*environment_.meters, Meter::Clock::now() - began,
                              std::ranges::any_of(decisions, admits));
    return decisions;
  }

  /// A busy queue's status is not written once for each admission, and less often while the store is slow.
  static Duration rest_after(Duration write) {
    return std::clamp<Duration>(40 * write, Duration(50), Seconds(2));
  }

  /// A status also lingers, so that the admission which changed it is stored first.
  void keep_up(const Subject& subject, Time now) {
    constexpr Duration linger{10};
    if (auto* rest = lookup(rests_, subject); rest && rest->until > now) {
      if (!rest->owed) rest->owed = scheduler_.status_update(subject, now).has_value();
      return agenda_.touch_at(subject, rest->until);
    }
    const auto rested = rests_.extract(subject);
    sent_at_.erase(subject);
    // A rest only puts a write off. If its end caused one, what is shown would depend on the store's speed.
    if (rested && rested.mapped().owed == false) return;
    auto edit = scheduler_.status_update(subject, now);
    if (!edit) return;
    if (edit->edit().verb == Verb::SetStatus) {
      if (!rested) return agenda_.touch_at(subject, (rests_[subject] = {now + linger, true}).until);
      sent_at_[subject] = now;
    }
    agenda_.write(subject, std::move(*edit));
  }

  Environment environment_;
  Agenda<Subject, SchedulerEdit> agenda_;
  DecisionInbox workloads_;
  Scheduler scheduler_;
  std::map<Subject, Rest> rests_;
  std::map<Subject, Time> sent_at_;
  bool synced_ = false;
  bool caught_up_ = false;
};

}  // namespace

SchedulerHandle start_scheduler(const Environment& environment, const Store<SchedulerEdit>& store,
                                const DecisionInbox& workloads) {
  return spawn<SchedulerActor, SchedulerHandle>(environment, store, workloads);
}

}  // namespace oncue
