#include "actors/workload_controller/workload_controller.hpp"

#include <set>

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "actors/workload_controller/reason_writes.hpp"
#include "core/lifecycle/clock_jumps.hpp"
#include "core/lifecycle/milestones.hpp"
#include "core/lifecycle/tracker.hpp"

namespace oncue {
namespace {

class WorkloadController {
 public:
  WorkloadController(const WorkloadControllerHandle& self, Environment environment,
                     const Store<WorkloadControllerEdit>& store)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "workload-controller",
                kinds<Workload, WorkloadPriorityClass, AdmissionCheck, LimitRange, RuntimeClass, DeviceClass,
                      ResourceClaimTemplate, ResourceSlice>()) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
    // A Workload's priority class, or that class's value, may have changed while no workload controller ran.
    if (!std::exchange(synced_, true)) {
      for (auto& [key, tracker] : trackers_) follow_class(tracker);
    }
    agenda_.alarm().soon();
  }

  void on(const Written& written) {
    if (written.current) observe(*written.current);
    agenda_.settle(written);
  }

  void on(const Introduce& introduction) {
    scheduler_ = introduction.scheduler;
    caught_up_ = false;
    agenda_.alarm().soon();
  }

  template <OneOf<Reserve, Unfit, Preempt, Restate, Place, Unplaced, Displace, Reprieve> Message>
  void on(Message decision) {
    const auto key = decision.ticket.key;
    hand_over(key, Decision{std::move(decision)});
  }

  template <OneOf<Ready, Stopped, End, Reclaim, PodsMissing, StartRefused> Message>
  void on(const Message& report) {
    hand_over(report.basis.key, JobReport{report});
  }

  /// Only the provisioning controller can send a `Verdict`. Other checks write the Workload's status through
  /// the API.
  void on(const Verdict& verdict) {
    const auto check = value_of(checks_, Key{.name = verdict.check.name});
    if (check && check->spec.controller_name == names::provisioning_controller)
      hand_over(verdict.basis.key, verdict);
  }

  void on(const Wake& wake) {
    const auto now = read_clock();
    const auto look = [&](const Key& key) { reconcile(key, now); };
    agenda_.look_at_due(wake, look);
    while (const auto key = reason_writes_.next()) agenda_.look_at(*key, look);
    // Check for a clock jump even while idle. The moved timestamps must be stored soon, or after a restart
    // their timers would fire early.
    if (environment_.skipped) agenda_.alarm().at(now + Seconds(10));
    if (!synced_ || !scheduler_ || caught_up_) return;
    caught_up_ = true;
    for (const auto& [key, tracker] : trackers_) tell_scheduler(key, tracker.state(environment_.configuration));
    post(scheduler_, CaughtUp{});
  }

 private:
  template <class Input>
  void hand_over(const Key& key, const Input& input) {
    if (auto* tracker = lookup(trackers_, key)) {
      tracker->take(input);
      agenda_.touch(key);
    }
  }

  void observe(const Change& change) {
    if (const auto workload = change.as<Workload>()) {
      observe(workload, change.deleted);
    } else if (const auto priority_class = change.as<WorkloadPriorityClass>()) {
      const auto before = value_of(priority_classes_, priority_class->metadata.key());
      change.apply_to(priority_classes_);
      if (change.deleted || (before && before->value == priority_class->value)) return;
      for (const auto& key : value_of(class_members_, priority_class->metadata.name))
        follow_class(trackers_.at(key));
    } else if (!change.apply_to(checks_) && inputs_.observe(change)) {
      const auto& scope = metadata_of(change.object).namespace_;
      for (const auto& [key, tracker] : trackers_) {
        if (!tracker.workload().status.reserved() && (scope.empty() || scope == key.namespace_))
          agenda_.touch(key);
      }
    }
  }

  void observe(const Ref<Workload>& workload, bool deleted) {
    const auto key = workload->metadata.key();
    auto* tracker = lookup(trackers_, key);
    if (tracker && !deleted && &tracker->workload() == workload.get()) return;
    if (const auto name = tracker ? class_of(tracker->workload()) : ""; !name.empty()) {
      if (class_members_[name].erase(key); class_members_[name].empty()) class_members_.erase(name);
    }
    if (tracker && (deleted || tracker->workload().metadata.uid != workload->metadata.uid)) {
      trackers_.erase(key);
      jumps_.forget(key);
      tracker = nullptr;
      tell_scheduler(key, {});
    }
    if (deleted) return;
    if (const auto name = class_of(*workload); !name.empty()) class_members_[name].insert(key);
    if (tracker) {
      const auto before = tracker->observe(workload);
      if (class_of(*before) != class_of(*workload)) follow_class(*tracker);
      for (auto& notice : milestones(before->status, workload->status)) {
        agenda_.announce(Workload::kind, workload->metadata, std::move(notice));
      }
    } else {
      tracker = &trackers_.try_emplace(key, workload, ++arrivals_).first->second;
      // The job controller may have read the class just before its value changed.
      if (!workload->metadata.owner_references.empty()) follow_class(*tracker);
    }
    agenda_.touch(key);
  }

  static std::string class_of(const Workload& workload) {
    const auto& source = workload.spec.priority_class_ref;
    return source && source->kind == WorkloadPriorityClass::kind ? source->name : "";
  }

  void follow_class(Tracker& tracker) {
    const auto found = value_of(priority_classes_, Key{.name = class_of(tracker.workload())});
    tracker.take_priority(found ? std::optional(found->value) : std::nullopt);
    agenda_.touch(tracker.workload().metadata.key());
  }

  /// Returns the current time. Every clock jump up to that time, and no later one, is then noted in `jumps_`,
  /// so that no timer fires early because of a jump.
  Time read_clock() {
    const auto now = environment_.now();
    const auto jump = environment_.skipped ? environment_.skipped() - skipped_ : Duration();
    if (jump == Duration()) return now;
    skipped_ += jump;
    environment_.log->warn("the clock has jumped {} ahead; running timers are moved with it", format_age(jump));
    for (const auto& [key, tracker] : trackers_) {
      jumps_.add(key, jump);
      agenda_.touch(key);
    }
    return environment_.now();
  }

  void reconcile(const Key& key, Time now) {
    auto* tracker = lookup(trackers_, key);
    if (!tracker) return;
    const auto& configuration = environment_.configuration;
    tracker->take_refusal(agenda_.refusal(key), environment_.now());
    // Tell the scheduler first, so that its quota usage is right even if the steps below throw.
    if (tracker->refresh_state(inputs_, configuration)) tell_scheduler(key, tracker->state(configuration));
    const auto& workload = tracker->workload();
    if (auto status = jumps_.moved_timers(workload, configuration, now))
      return agenda_.write(key, SetStatus<Workload>{{workload.metadata, workload.spec, std::move(*status)}});
    auto transition = tracker->next_step(configuration, now);
    if (transition.edit && (!transition.only_explains || reason_writes_.admit(key)))
      agenda_.write(key, std::move(*transition.edit));
    agenda_.touch_at(key, transition.reconcile_at);
  }

  void tell_scheduler(const Key& key, const WorkloadState& state) {
    if (caught_up_) as_message(key, state, [this](auto message) { post(scheduler_, std::move(message)); });
  }

  Environment environment_;
  Agenda<Key, WorkloadControllerEdit> agenda_;
  ReasonWrites reason_writes_{agenda_};
  SchedulerInbox scheduler_;
  FootprintInputs inputs_;
  Objects<WorkloadPriorityClass> priority_classes_;
  Objects<AdmissionCheck> checks_;
  std::map<std::string, std::set<Key>> class_members_;
  std::map<Key, Tracker> trackers_;
  ClockJumps jumps_;
  Duration skipped_ = environment_.skipped ? environment_.skipped() : Duration();
  std::uint64_t arrivals_ = 0;
  bool synced_ = false;
  bool caught_up_ = false;
};

}  // namespace

WorkloadControllerHandle start_workload_controller(const Environment& environment,
                                                   const Store<WorkloadControllerEdit>& store) {
  return spawn<WorkloadController, WorkloadControllerHandle>(environment, store);
}

}  // namespace oncue
