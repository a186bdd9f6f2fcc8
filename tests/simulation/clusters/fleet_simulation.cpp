#include "tests/simulation/clusters/fleet_simulation.hpp"

#include "core/common/lookup.hpp"
#include "core/model/all_kinds.hpp"
#include "tests/simulation/clusters/dispatch_auditor.hpp"
#include "tests/simulation/clusters/fleet_users.hpp"
#include "tests/simulation/clusters/other_controllers.hpp"
#include "tests/simulation/clusters/outages.hpp"
#include "tests/simulation/clusters/rest_auditor.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

bool is_renewal(const Revision& revision) {
  const auto before = revision.before ? Change{revision.before->object}.as<Workload>() : nullptr;
  if (!before || revision.deleted) return false;
  const auto after = Change{revision.after->object}.as<Workload>();
  return before->spec == after->spec && before->status == after->status &&
         value_of(before->metadata.annotations, names::lease_annotation) !=
             value_of(after->metadata.annotations, names::lease_annotation);
}

class FleetSimulation {
 public:
  FleetSimulation(std::uint64_t seed, SimulationResult& result) : result_(result), dice_(seed) {}

  void run() {
    fleet_.start();
    outages_.start();
    pass(Seconds(3));
    watch_deadlines();
    const auto end = plan_acts(14 + dice_.below(16), 0.3);
    if (dice_.chance(0.75)) outages_.begin_faults(end);
    come_to_rest(end);
    auto& worker = **std::ranges::find(fleet_.workers, any_of(fleet_.listed, dice_), &Member::name);
    if (const auto draw = dice_.below(10); draw < 7) {
      play_long_outage(worker);
    } else if (draw < 9) {
      play_retirement(worker);
    } else {
      outages_.stop_plane(fleet_.manager(), Seconds(100));
    }
    come_to_rest(plan_acts(dice_.below(4), 0));
    if (result_.trace.find(worker_token) != std::string::npos) throw Violation("a log shows a kubeconfig");
    result_.counters = fleet_.counters;
  }

 private:
  /// Returns the time of the last.
  Time plan_acts(std::int64_t count, double strikes) {
    auto time = timeline_.now();
    for (; count > 0; --count) {
      time += Duration(dice_.chance(0.3) ? 0 : dice_.below(5000));
      timeline_.plan(time, [this] { users_.act(); });
      // Most races lie in the moments after a user's act.
      if (dice_.chance(strikes))
        timeline_.plan(time + Duration(dice_.below(dice_.chance(0.6) ? 300 : 3000)),
                       [this] { outages_.strike(fleet_.any_worker()); });
    }
    return time + Seconds(3);
  }

  /// The other workers must go on meanwhile, and the timeout must count across restarts.
  void play_long_outage(Member& worker) {
    outages_.lose(worker);
    if (fleet_.settings().dispatcher_name == names::all_at_once_dispatcher && fleet_.listed.size() > 1 &&
        !worker.route.is_up()) {
      const auto& job = users_.submit_to_spare_queue();
      pass(Seconds(3));
      job.require(std::ranges::any_of(fleet_.workers, [&](const Member* each) { return job.runs_on(*each); }),
                  "a lost worker has delayed it");
    }
    if (dice_.chance(0.25)) outages_.stop_plane(worker, Seconds(120));
    for (auto count = dice_.below(3); count > 0; --count)
      timeline_.after(Duration(dice_.below(60'000)), [this] { outages_.restart_manager(); });
    come_to_rest(std::max(plan_acts(dice_.below(8), 0), timeline_.now() + Seconds(60)));
    const auto draw = dice_.below(10);
    if (draw < 5) {
      outages_.wipe(worker);
      pass(2 * simulated_grace_period);
    }
    if (draw < 4) {
      draw < 3 ? outages_.set_gone(worker, true) : outages_.delete_cluster(worker);
      come_to_rest(timeline_.now());
    }
    outages_.regain(worker);
    if (draw < 2) outages_.set_gone(worker, false);
    if (draw == 3) fleet_.connect(worker);
  }

  /// An operator declares a worker gone that can still be reached.
  void play_retirement(const Member& worker) {
    outages_.set_gone(worker, true);
    if (dice_.chance(0.5)) timeline_.after(Duration(dice_.below(1000)), [this] { outages_.restart_manager(); });
    come_to_rest(plan_acts(dice_.below(4), 0));
    outages_.set_gone(worker, false);
  }

  void watch_deadlines() {
    auditor_.check_deadlines();
    timeline_.after(Seconds(2), [this] { watch_deadlines(); });
  }

  void audit() {
    fleet_.check();
    if (refusal_) throw Violation(*refusal_);
    for (const auto& cluster : fleet_.members) {
      for (const auto& revision : take_revisions(*cluster.database, audited_[&cluster]))
        audit(cluster, revision);
    }
  }

  void audit(const Member& cluster, const Revision& revision) {
    const auto& stored = *revision.after;
    const auto& kind = stored.kind->name;
    if (stored.kind->group == accounting_group) return;
    const auto title = fmt::format("{} {} {}", cluster.name, kind, stored.metadata().name);
    if (!kind.ends_with("Queue"))
      timeline_.note("  " + title + ": " + (revision.deleted ? "deleted" : summary_of(stored)));
    if (!is_renewal(revision)) last_write_ = {timeline_.now(), title};
    auditor_.check(cluster, revision);
    if (auto* submission = submissions_.owner_of(stored); submission && !revision.deleted)
      others_.observe(cluster, revision.after, *submission);
  }

  /// It is called by an actor, which would take a Violation for its own failure.
  void inspect(const Member& worker, const HttpRequest& request) try {
    const bool is_repeated =
        request.method == "GET" || request.target.ends_with("/explanations") ||
        (request.method == "PATCH" && request.body.find(names::lease_annotation) != std::string::npos);
    if (!is_repeated) {
      const auto title = fmt::format("{} {} {}", worker.name, request.method,
                                     request.target.substr(0, request.target.find('?')));
      const auto object = request.method == "POST" ? parse_json(request.body) : Json();
      const auto name = text_of(at_path(object, "metadata.name"));
      timeline_.note(fmt::format("    the manager sends {} {}", title, name));
      // The manager cannot watch a foreign object that has its copy's name, and so must try again.
      const auto holder = name.empty() ? nullptr : worker.find(text_of(object.at("kind")), name);
      if (holder && holder->metadata().labels.contains(foreign_label)) {
        fleet_.count("NameTakenOnWorker");
      } else {
        last_write_ = {timeline_.now(), title};
      }
    }
    auditor_.check(worker, request);
  } catch (const Violation& violation) {
    refusal_ = violation.what();
  }

  void pass(Duration span) {
    const auto end = timeline_.now() + span;
    timeline_.run_until(end);
    timeline_.system.move_clock_to(std::max(end, timeline_.now()));
  }

  /// Longer than any timer that leads to a write.
  Duration lull() const {
    const auto& settings = fleet_.settings();
    const bool has_rounds = settings.dispatcher_name == names::incremental_dispatcher ||
                            settings.dispatcher_name == names::earliest_start_dispatcher;
    const auto is_waiting = [](const Ref<Workload>& each) {
      return each->status.reserved() && !each->status.admitted() && !each->status.finished();
    };
    if (has_rounds && std::ranges::any_of(fleet_.manager().all<Workload>(), is_waiting)) return Seconds(310);
    return std::max<Duration>(Seconds(65), settings.worker_lost_timeout.value_or(Duration{}) + Seconds(20));
  }

  void come_to_rest(Time last_act) {
    const auto rest = [&] {
      return std::max({last_act, outages_.over_at, last_write_.first, auditor_.passed_over_until()}) + lull();
    };
    while (timeline_.now() < rest()) {
      // A job that every worker refuses is tried again until its pauses have grown longer than the lull.
      if (timeline_.now() > last_act + std::chrono::minutes(90))
        throw Violation("the writes do not stop; the last was " + last_write_.second);
      pass(rest() - timeline_.now());
    }
    timeline_.note("at rest");
    check_at_rest(fleet_, submissions_);
  }

  SimulationResult& result_;
  Dice dice_;
  Timeline timeline_{VirtualSystem::epoch, Duration(40), dice_, result_.trace, [this] { audit(); }};
  Fleet fleet_{timeline_, dice_};
  Submissions submissions_;
  FleetUsers users_{fleet_, submissions_, timeline_, dice_};
  OtherControllers others_{fleet_, timeline_, dice_};
  DispatchAuditor auditor_{fleet_, submissions_, timeline_, users_.deleted};
  Outages outages_{fleet_, submissions_, timeline_, dice_,
                   [this](const Member& worker, const HttpRequest& request) { inspect(worker, request); }};
  std::map<const Member*, Version> audited_;
  std::optional<std::string> refusal_;
  /// Other than of usage or of a lease.
  std::pair<Time, std::string> last_write_;
};

}  // namespace

SimulationResult simulate_clusters(std::uint64_t seed) {
  SimulationResult result;
  try {
    FleetSimulation(seed, result).run();
  } catch (const Violation& violation) {
    result.violation = violation.what();
  }
  return result;
}

}  // namespace oncue::test
