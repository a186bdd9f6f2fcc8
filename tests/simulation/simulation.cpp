#include "tests/simulation/simulation.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "actors/runtime/plane.hpp"
#include "actors/simulation/stand_ins.hpp"
#include "core/common/lookup.hpp"
#include "core/sharding/partitioning.hpp"
#include "testing/objects.hpp"
#include "tests/simulation/auditor.hpp"
#include "tests/simulation/explain_auditor.hpp"
#include "tests/simulation/network.hpp"
#include "tests/simulation/services.hpp"
#include "tests/simulation/shadow_auditor.hpp"
#include "tests/simulation/site.hpp"
#include "tests/simulation/time_auditor.hpp"
#include "tests/simulation/timeline.hpp"
#include "tests/simulation/usage_auditor.hpp"
#include "tests/simulation/users.hpp"
#include "tests/simulation/world.hpp"
#include "tests/simulation/write_auditor.hpp"
#include "tests/support/client.hpp"

namespace oncue::test {
namespace {

World with_services(World world, Dice& dice) {
  world.configuration.integrations.frameworks.emplace_back(Services::framework);
  std::ranges::move(Services::objects(dice), std::back_inserter(world.objects));
  return world;
}

class Simulation {
 public:
  Simulation(std::uint64_t seed, SimulationResult& result)
      : result_(result),
        dice_(seed),
        world_(with_services(draw_world(dice_), dice_)),
        environment_(timeline_.system.environment(world_.configuration, timeline_.log())),
        server_(start_api_server(environment_, database_, seed)),
        store_(start_write_auditor(environment_, *server_, database_,
                                   [this](const std::string& what) { trespass_ = what; })),
        network_(environment_, dice_, timeline_.planner(), world_.nodes),
        stand_ins_(start_stand_ins(environment_, *server_)),
        client_(*server_),
        users_(world_, dice_, client_, auditor_, timeline_.system, timeline_.planner(),
               [this](const std::string& line) { timeline_.note(line); }) {}

  /// Quota is cut or moved only while the controllers are idle, when the auditor knows which quota the
  /// scheduler has seen.
  void run() {
    start_hub();
    for (const auto& object : world_.objects) {
      timeline_.note("user: creates " + to_text(object));
      send(client_.create(object));
    }
    send(client_.patch("AdmissionCheck", outside_check,
                       {{"status", {{"conditions", Json::array({true_condition("Active", timeline_.now())})}}}},
                       "/status"));
    begin();
    for (int phase = 0; phase < 2; ++phase) {
      post(*server_, draw_faults(dice_));
      Time last = timeline_.now();
      for (auto count = 6 + dice_.below(14) + (world_.is_orderly ? 10 : 0); count > 0; --count) {
        last += Duration(dice_.chance(0.4) ? 0 : dice_.below(4000) * world_.pace());
        plan_acts(last);
      }
      timeline_.plan(last + Seconds(30), [this] { post(*server_, Faults{}); });
      settle();
      const auto index = dice_.below(world_.queue_count);
      const auto queue = queue_name(index);
      const auto spec = draw_queue_spec(world_, index, dice_);
      timeline_.note(fmt::format("user: reshapes {} to {}", queue, to_text(spec)));
      send(client_.patch("ClusterQueue", queue, {{"spec", spec}}));
      settle();
    }
    result_.counters["AppliedAgain"] = services_.applied_again();
    result_.counters.merge(auditor_.counters());
    result_.counters.insert(times_.counters().begin(), times_.counters().end());
    result_.counters.insert(usage_.counters().begin(), usage_.counters().end());
    result_.counters.insert(network_.counters().begin(), network_.counters().end());
  }

 private:
  /// Runs until the objects are in place. Coming to rest would let the Nodes' maintenance pass before any job.
  void begin() {
    timeline_.run_until(timeline_.now() + Seconds(5));
    if (world_.has_site)
      users_.edit("ClusterQueue", declared_queue, {{"metadata", draw_time_policy(world_, dice_)}});
    timeline_.run_until(timeline_.now() + Seconds(5));
  }

  void plan_acts(Time time) {
    const auto maybe = [&](double chance, std::int64_t within, std::function<void()> plan) {
      if (dice_.chance(chance)) timeline_.plan(time + Duration(dice_.below(within)), std::move(plan));
    };
    timeline_.plan(time, [this] { act(); });
    if (!world_.nodes.empty()) maybe(0.5, 300, [this] { act_on_roles(); });
    if (world_.has_elastic_jobs) maybe(0.9, 3000 * world_.pace(), [this] { users_.resize_job(); });
    if (world_.is_orderly) return;
    maybe(0.4, 300, [this] { users_.edit_job(); });
    maybe(0.25, 300, [this] { timeline_.note(services_.act(client_, dice_)); });
    if (world_.has_site) maybe(0.5, 500, [this] { users_.act_on_site(); });
  }

  void start_hub() {
    plane_.emplace(environment_, *store_, AssignmentsLease{caller_of(*server_), "default"}, world_.settings);
    network_.route_to(plane_->hub());
  }

  void restart_hub() {
    timeline_.note("the hub restarts");
    ++result_.counters["HubRestarted"];
    plane_.reset();
    // A real crash would end all the hub's actors at once, so let them finish before the new hub starts.
    timeline_.deliver_all();
    start_hub();
  }

  void act_on_roles() {
    const auto draw = dice_.below(10);
    if (draw < 5) return timeline_.note(network_.strike());
    if (draw == 5) return restart_hub();
    const Json label{{"metadata", {{"labels", {{scheduler_label, std::to_string(dice_.below(3))}}}}}};
    if (draw < 9) return users_.edit("Cohort", cohort_name(dice_.below(world_.cohort_count)), label);
    users_.edit("ClusterQueue", queue_name(dice_.below(world_.queue_count)), label);
  }

  /// For calls that must succeed.
  void send(Answer answer) { awaited_.push_back(std::move(answer)); }

  void act() {
    const auto draw = dice_.below(world_.is_orderly ? 65 : 100);
    if (draw < 58 || auditor_.workloads().empty()) {
      send(users_.create_job());
    } else if (draw < 65) {
      timeline_.note("controllers crash");
      plane_->crash(dice_.chance(0.5) ? all_roles()
                                      : Roles{static_cast<Role>(dice_.below(std::ssize(all_roles())))});
    } else if (draw < 74) {
      users_.set_stop_policy();
    } else {
      users_.act_on_workload();
    }
  }

  /// The outside check answers after a delay, without checking whether its answer is still wanted.
  void play_outside_check(const Workload& workload) {
    const auto* check = named(workload.status.admission_checks, outside_check);
    const auto& name = workload.metadata.name;
    if (!check || check->state != CheckState::Pending || !workload.status.reserved() ||
        !judging_.insert(name).second)
      return;
    Json verdict{
        {"name", outside_check}, {"state", "Ready"}, {"lastTransitionTime", format_time(timeline_.now())}};
    if (dice_.chance(0.3))
      verdict.update(
          {{"state", dice_.chance(0.2) ? "Rejected" : "Retry"}, {"requeueAfterSeconds", dice_.below(8)}});
    const auto answer = [this, name, verdict] {
      timeline_.note(fmt::format("the outside check: says {} of {}", text_of(verdict["state"]), name));
      judging_.erase(name);
      client_.apply(document("Workload", name, {{"status", {{"admissionChecks", Json::array({verdict})}}}}),
                    "/status?fieldManager=budget&force=true");
    };
    const auto due = timeline_.now() + Duration(dice_.below(3000));
    timeline_.plan(due, answer);
    if (dice_.chance(0.15)) timeline_.plan(due + Duration(dice_.below(3000)), answer);
  }

  void audit() {
    if (trespass_) throw Violation(*trespass_);
    for (const auto& revision : take_revisions(*database_, audited_)) {
      timeline_.note(fmt::format("  stored {} {} v{}{}", revision.after->kind->name,
                                 revision.after->metadata().name, version_text(revision.version()),
                                 revision.deleted ? ", deleted" : ""));
      shadow_.observe({revision.after->object, revision.deleted}, timeline_.now());
      explanations_.check({revision.after->object, revision.deleted}, timeline_.now());
      usage_.check({revision.after->object, revision.deleted}, timeline_.now());
      if (revision.after->kind->group != accounting_group) last_change_ = timeline_.now();
      if (services_.check(revision)) continue;
      times_.check({revision.after->object, revision.deleted}, timeline_.now());
      auditor_.check(revision, timeline_.now());
      if (const auto workload = Change{revision.after->object}.as<Workload>()) play_outside_check(*workload);
    }
  }

  /// Shadow mode says what a new scheduler would do, which may lawfully be more than the running one has done:
  /// it tries every pending workload again, and breaks ties in the order of the list. So whatever shadow mode
  /// finds at rest, a restart must settle. But if the restart leads to preemptions, the running scheduler may
  /// refuse a further one as a loop, which a new scheduler cannot know.
  void settle() {
    come_to_rest();
    if (!shadow_.finding(timeline_.now())) return;
    const auto before = evictions();
    restart_hub();
    shadow_.relist(auditor_.workloads(), timeline_.now());
    come_to_rest();
    if (const auto finding = shadow_.finding(timeline_.now()); finding && evictions() == before)
      throw Violation(*finding);
  }

  std::int64_t evictions() const {
    std::int64_t count = 0;
    for (const auto& [key, workload] : auditor_.workloads()) count += workload->status.eviction_count();
    return count;
  }

  /// Accounting never rests. So this waits until nothing else has been stored for longer than any other timer
  /// runs.
  void come_to_rest() {
    const auto lull = std::chrono::minutes(11) + Seconds(60 * world_.pace());
    const auto maintenance_end = world_.begin + Seconds(110 * world_.pace());
    last_change_ = timeline_.now();
    for (int rounds = 0;
         timeline_.last_plan() || timeline_.now() < std::max(last_change_ + lull, maintenance_end); ++rounds) {
      if (rounds > 100) throw Violation("the writes do not stop");
      const auto end = std::max({last_change_ + lull, maintenance_end, timeline_.last_plan().value_or(Time{})});
      timeline_.run_until(end);
      timeline_.system.move_clock_to(std::max(end, timeline_.now()));
    }
    for (const auto& answer : std::exchange(awaited_, {})) {
      if (answer->code() >= 300) throw Violation("a valid call was refused: " + answer->message());
    }
    timeline_.note("at rest");
    for (const auto& [key, stored] : database_->table(ClusterQueue::kind))
      timeline_.note(fmt::format("  {} has reserved {}", key.name,
                                 to_text(at_path(stored->document(), "status.flavorsReservation"))));
    auditor_.check_at_rest();
    services_.check_at_rest();
    times_.check_at_rest();
    usage_.check_at_rest(timeline_.now());
    explanations_.check_at_rest(timeline_.now());
  }

  SimulationResult& result_;
  Dice dice_;
  World world_;
  Timeline timeline_{world_.begin, Duration(200), dice_, result_.trace, [this] { audit(); }};
  Environment environment_;
  /// On one thread it is safe to read between two steps.
  std::shared_ptr<Database> database_ = std::make_shared<Database>(std::make_shared<MemoryStorage>());
  Owned<ApiServerHandle> server_;
  Owned<StoreHandle> store_;
  std::optional<std::string> trespass_;
  std::optional<Plane> plane_;
  Network network_;
  Owned<StandInsHandle> stand_ins_;
  Client client_;
  Auditor auditor_;
  Users users_;
  Services services_;
  TimeAuditor times_{world_.is_orderly};
  UsageAuditor usage_;
  Time last_change_;
  ShadowAuditor shadow_{world_.configuration};
  ExplainAuditor explanations_{world_.configuration};
  Version audited_{};
  std::vector<Answer> awaited_;
  std::set<std::string> judging_;
};

}  // namespace

SimulationResult simulate(std::uint64_t seed) {
  SimulationResult result;
  try {
    Simulation(seed, result).run();
  } catch (const Violation& violation) {
    result.violation = violation.what();
  }
  return result;
}

}  // namespace oncue::test
