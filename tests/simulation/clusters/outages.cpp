#include "tests/simulation/clusters/outages.hpp"

#include "core/common/lookup.hpp"
#include "tests/simulation/clusters/other_controllers.hpp"

namespace oncue::test {
namespace {

/// A controller's watch may be late by half a minute, and a request to a worker by this.
constexpr Seconds longest_delay{35};

}  // namespace

Outages::Outages(Fleet& fleet, Submissions& submissions, Timeline& timeline, Dice& dice,
                 const std::function<void(const Member&, const HttpRequest&)>& inspect)
    : fleet_(fleet), submissions_(submissions), timeline_(timeline), dice_(dice) {
  for (auto* worker : fleet.workers) {
    worker->route.inject([this, worker, inspect](const HttpRequest& request) {
      inspect(*worker, request);
      return fault_for(*worker, request);
    });
  }
}

void Outages::start() {
  if (!fleet_.has_joined_processes) return;
  network_.emplace(fleet_.manager().environment, dice_, timeline_.planner(),
                   std::vector<RoleOffer>{{"node1", {Role::Dispatcher}}, {"node2", {Role::Dispatcher}}});
  network_->route_to(fleet_.manager().plane->hub());
}

RequestFault Outages::fault_for(Member& worker, const HttpRequest& request) {
  RequestFault fault;
  if (request.target.ends_with("/explanations"))
    fault.answer = estimate_of(worker, request, submissions_, timeline_.now());
  if (timeline_.now() >= faults_end_) return fault;
  const bool is_write = request.method != "GET";
  if (is_write && timed_strikes_ > 0 && dice_.chance(0.06)) {
    --timed_strikes_;
    plan_end({}, [this, &worker] { strike(worker); });
  }
  // Too many failed reads would only keep the worker inactive.
  if (!dice_.chance(fault_rates_[worker.name] / (is_write ? 1 : 4))) return fault;
  const auto draw = dice_.below(10);
  const auto* what = "RequestFailed";
  if (draw < 4) {
    fault.loses_answer = true;
    what = "AnswerLost";
  } else if (draw < 9) {
    fault.delay = Duration(dice_.below(Duration(draw < 7 ? Seconds(2) : longest_delay).count()));
    what = "RequestLate";
  } else {
    fault.answer = failure(500, "InternalError", "an injected error");
  }
  fleet_.count(what);
  timeline_.note(fmt::format("{} ({} ms): {} {} {}", what, fault.delay.count(), worker.name, request.method,
                             request.target.substr(0, request.target.find('?'))));
  return fault;
}

void Outages::plan_end(Duration delay, std::function<void()> work) {
  over_at = std::max(over_at, timeline_.now() + delay);
  timeline_.after(delay, std::move(work));
}

void Outages::mark_unwell(Member& member, Duration aftermath) {
  member.unwell_until = std::max(member.unwell_until, timeline_.now() + aftermath);
}

void Outages::disturb_all() {
  for (auto& [id, submission] : submissions_) submission.is_disturbed = true;
}

void Outages::begin_faults(Time end) {
  faults_end_ = end;
  timed_strikes_ = dice_.below(5);
  const auto length = end - timeline_.now();
  for (auto& member : fleet_.members) {
    if (dice_.chance(0.6)) continue;
    timeline_.note("the API server of " + member.name + " has faults");
    post(*member.server, draw_faults(dice_));
    mark_unwell(member, length + longest_delay);
    plan_end(length, [&member] { post(*member.server, Faults{}); });
  }
  for (auto* worker : fleet_.workers) {
    if (dice_.chance(0.5)) continue;
    fault_rates_[worker->name] = any_of(std::array{0.05, 0.2, 0.4}, dice_);
    worker->unreachable_until = std::max(worker->unreachable_until, end + longest_delay);
    plan_end(length + longest_delay, [] {});
  }
}

void Outages::strike(Member& worker) {
  const auto draw = dice_.below(100);
  if (draw < 40) {
    if (worker.is_lost) return;
    lose(worker);
    return plan_end(Duration(dice_.below(dice_.chance(0.6) ? 15'000 : 120'000)),
                    [this, &worker] { regain(worker); });
  }
  if (draw < 65) return restart_manager();
  if (draw < 70) return stop_plane(fleet_.manager(), Duration(dice_.below(40'000)));
  if (draw < 80) return stop_plane(worker, Duration(dice_.chance(0.5) ? 0 : dice_.below(30'000)));
  if (draw < 87) {
    if (worker.is_lost) return;
    fleet_.count("KubeconfigChanged");
    worker.unreachable_until = std::max(worker.unreachable_until, timeline_.now() + Seconds(6));
    return fleet_.set_kubeconfig(worker, true);
  }
  for (const auto* each : fleet_.workers) {
    if (contains(fleet_.listed, each->name) || each->is_lost) continue;
    fleet_.count("WorkerAdded");
    return fleet_.connect(*each);
  }
  fleet_.count("WorkerUnlisted");
  disturb_all();
  fleet_.set_listed(worker, false);
}

void Outages::restart_manager() {
  auto& manager = fleet_.manager();
  if (!manager.plane) return;
  if (dice_.chance(0.3)) return stop_plane(manager, {});
  fleet_.count("DispatcherRestarted");
  // A joined process can be cut off for 8 s, and takes up to 5 s more to return.
  mark_unwell(manager, Seconds(network_ ? 15 : 5));
  if (network_) return timeline_.note(network_->strike());
  const bool alone = dice_.chance(0.7);
  timeline_.note(alone ? "the dispatcher crashes" : "the manager's controllers crash");
  manager.plane->crash(alone ? Roles{Role::Dispatcher} : all_roles());
}

void Outages::stop_plane(Member& member, Duration length) {
  if (!member.plane) return;
  const bool is_manager = &member == &fleet_.manager();
  fleet_.count(is_manager ? "ManagerRestarted" : "WorkerRestarted");
  timeline_.note(fmt::format("oncue on {} is down for {} ms", member.name, length.count()));
  mark_unwell(member, length + Seconds(5));
  member.plane.reset();
  // A real crash would end all the hub's actors at once, so let them finish before the new hub starts.
  timeline_.deliver_all();
  plan_end(length, [this, &member, is_manager] {
    Fleet::start_plane(member);
    if (is_manager && network_) network_->route_to(member.plane->hub());
  });
}

void Outages::lose(Member& worker) {
  worker.is_lost = true;
  const auto draw = dice_.below(10);
  if (draw < 4) {
    fleet_.count("WorkerCutOff");
    timeline_.note(worker.name + " is cut off");
    worker.route.cut();
  } else if (draw < 8) {
    fleet_.count("WorkerHung");
    timeline_.note(worker.name + " hangs");
    worker.route.hang();
  } else {
    fleet_.count("KubeconfigRefused");
    bad_kubeconfigs_.insert(worker.name);
    fleet_.set_kubeconfig(worker, false);
  }
}

void Outages::regain(Member& worker) {
  timeline_.note(worker.name + " can be reached again");
  worker.is_lost = false;
  worker.unreachable_until = std::max(worker.unreachable_until, timeline_.now() + Seconds(6));
  if (bad_kubeconfigs_.erase(worker.name) > 0) fleet_.set_kubeconfig(worker, true);
  if (dice_.chance(0.3)) worker.route.cut();
  worker.route.heal();
}

void Outages::wipe(Member& worker) {
  fleet_.count("WorkerWiped");
  worker.route.cut();
  for (auto& [id, submission] : submissions_) {
    for (const auto& part : submission.on(worker)) {
      submission.is_disturbed = submission.is_tampered_with = true;
      fleet_.remove(worker, part.stored->kind->name, part.stored->metadata().name);
    }
  }
}

void Outages::set_gone(const Member& worker, bool gone) {
  if (gone) fleet_.count(worker.is_lost ? "DeclaredGone" : "DeclaredGoneInReach");
  disturb_all();
  fleet_.patch(fleet_.manager(), "MultiKueueCluster", worker.name,
               {{"metadata", {{"annotations", {{names::gone_annotation, gone ? Json("true") : Json()}}}}}});
}

void Outages::delete_cluster(const Member& worker) {
  fleet_.count("ClusterDeleted");
  fleet_.remove(fleet_.manager(), "MultiKueueCluster", worker.name);
}

}  // namespace oncue::test
