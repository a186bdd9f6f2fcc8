#include "actors/workload_controller/workload_controller.hpp"

#include <set>

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "actors/workload_controller/reason_writes.hpp"
#include "core/common/lookup.hpp"
#include "core/lifecycle/clock_jumps.hpp"
#include "core/lifecycle/milestones.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/tracker.hpp"
#include "core/lifecycle/variant_events.hpp"
#include "core/model/variants.hpp"

namespace oncue {
namespace {

std::vector<std::string_view> watched_kinds(const Configuration& configuration) {
  auto watched = kinds<Workload, WorkloadPriorityClass, AdmissionCheck, LimitRange, RuntimeClass, DeviceClass,
                       ResourceClaimTemplate, ResourceSlice>();
  if (configuration.features.concurrent_admission)
    watched.insert(watched.end(), {ClusterQueue::kind, LocalQueue::kind});
  return watched;
}

class WorkloadController {
 public:
  WorkloadController(const WorkloadControllerHandle& self, Environment environment,
                     const Store<WorkloadControllerEdit>& store)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "workload-controller", watched_kinds(environment_.configuration)) {}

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
    if (const auto* key = waiting_for_.empty() ? nullptr : agenda_.subject_of(written)) {
      const auto waiting = waiting_for_.extract(*key);
      for (const auto& each : waiting ? waiting.mapped() : std::set<Key>{}) agenda_.touch(each);
    }
    agenda_.settle(written);
  }

  void on(const Introduce& introduction) {
    scheduler_ = introduction.scheduler;
    caught_up_ = false;
    agenda_.alarm().soon();
  }

  template <OneOf<Reserve, Unfit, Restate, Place, Unplaced, Displace, Reprieve> Message>
  void on(Message decision) {
    const auto key = decision.ticket.key;
    hand_over(key, Decision{std::move(decision)});
  }

  void on(const Preempt& preempt) {
    auto* tracker = lookup(trackers_, preempt.ticket.key);
    if (!tracker || !tracker->take(preempt)) return;
    agenda_.touch(preempt.ticket.key);
    const auto& [key, uid, job_uid, queue_path] = preempt.preemptor;
    agenda_.announce(Workload::kind, {key.name, key.namespace_, uid}, preemptor_notice(preempt));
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

  void on(Dispatch dispatch) {
    const auto check = dispatch.check ? value_of(checks_, Key{.name = dispatch.check->name}) : nullptr;
    if (!check || !is_multikueue_check(*check)) dispatch.check.reset();
    hand_over(dispatch.basis.key, dispatch);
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
    } else if (change.as<ClusterQueue>() || change.as<LocalQueue>()) {
      for (const auto& queue : relatives_.observe(change)) {
        for_each_in(trackers_, queue.namespace_, [&](const Key& key, const Tracker& tracker) {
          if (tracker.workload().spec.queue_name == queue.name) agenda_.touch(key);
        });
      }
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
    if (tracker) touch_family(tracker->workload());
    relatives_.follow(tracker ? &tracker->workload() : nullptr, deleted ? nullptr : workload.get());
    touch_family(*workload);
    if (synced_ && is_variant(*workload)) announce_variant(tracker, *workload, deleted);
    if (const auto name = tracker ? class_of(tracker->workload()) : ""; !name.empty()) {
      erase_in(class_members_, name, key);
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

  /// `known` is null for a new variant.
  void announce_variant(const Tracker* known, const Workload& variant, bool deleted) {
    if (known && !deleted) {
      for (auto& notice : notices_for_variant(known->workload(), variant))
        agenda_.announce(Workload::kind, variant.metadata, std::move(notice));
    } else if (const auto* parent = lookup(trackers_, *parent_of(variant));
               parent && deleted == (known != nullptr)) {
      agenda_.announce(Workload::kind, parent->workload().metadata, notice_for_parent(variant, deleted));
    }
  }

  void touch_family(const Workload& workload) {
    for (const auto& member : relatives_.family_of(workload)) agenda_.touch(member);
  }

  Relatives relatives_of(const Tracker& tracker) const {
    const auto find = [this](const Key& key) {
      const auto* found = lookup(trackers_, key);
      return found ? found->shared_workload() : nullptr;
    };
    return relatives_.relatives_of(tracker.workload(), find, environment_.configuration);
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
    const auto family = relatives_.family_of(tracker->workload());
    if (waits_for(family, key)) return;
    const auto relatives = relatives_of(*tracker);
    tracker->take_refusal(agenda_.refusal(key), environment_.now());
    // Tell the scheduler first, so that its quota usage is right even if the steps below throw.
    refresh(family);
    if (tracker->refresh_state(inputs_, environment_.configuration, relatives))
      tell_scheduler(key, tracker->state(environment_.configuration));
    // If several variants get quota at once, the preferred one is stored first, and is the one that is
    // admitted.
    for (const auto& variant : relatives.variants) {
      const auto other = variant->metadata.key();
      if (other == key) break;
      auto& sibling = trackers_.at(other);
      if (!sibling.has_unstored_reservation() || agenda_.refusal(other)) continue;
      take_step(sibling, relatives_of(sibling), now);
      if (waits_for(family, key)) return;
    }
    take_step(*tracker, relatives, now);
  }

  /// The Workloads of a family are written one at a time, since each step depends on what the others show.
  bool waits_for(const std::vector<Key>& family, const Key& key) {
    const auto busy = std::ranges::find_if(family, [&](const Key& each) { return agenda_.is_in_flight(each); });
    if (busy != family.end()) waiting_for_[*busy].insert(key);
    return busy != family.end();
  }

  /// Charges go first, so that quota which passes from one member to another is never free in between.
  void refresh(const std::vector<Key>& family) {
    std::vector<std::pair<Key, WorkloadState>> changed;
    for (const auto& key : family) {
      auto* member = lookup(trackers_, key);
      if (member && member->refresh_state(inputs_, environment_.configuration, relatives_of(*member)))
        changed.emplace_back(key, member->state(environment_.configuration));
    }
    std::ranges::stable_partition(
        changed, [](const auto& each) { return std::holds_alternative<ReservingWorkload>(each.second); });
    for (const auto& [key, state] : changed) tell_scheduler(key, state);
  }

  void take_step(Tracker& tracker, const Relatives& relatives, Time now) {
    const auto& configuration = environment_.configuration;
    const auto& workload = tracker.workload();
    const auto key = workload.metadata.key();
    if (auto status = jumps_.moved_timers(workload, configuration, now))
      return agenda_.write(key, SetStatus<Workload>{{workload.metadata, workload.spec, std::move(*status)}});
    auto transition = tracker.next_step(configuration, now, relatives);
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
  RelativesIndex relatives_;
  /// By the Workload whose write they wait for.
  std::map<Key, std::set<Key>> waiting_for_;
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
