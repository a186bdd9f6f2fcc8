#pragma once

#include "tests/simulation/clusters/submissions.hpp"
#include "tests/simulation/network.hpp"

namespace oncue::test {

/// The faults of the clusters and of the routes between them, and what operators do to the workers. It keeps
/// each `Member`'s record of its troubles.
class Outages {
 public:
  /// `inspect` sees each request that the manager sends to a worker.
  Outages(Fleet& fleet, Submissions& submissions, Timeline& timeline, Dice& dice,
          const std::function<void(const Member&, const HttpRequest&)>& inspect);

  /// Call it once the planes run.
  void start();
  /// Makes some API servers and routes unreliable until `end`.
  void begin_faults(Time end);
  /// One fault, or one change of the workers, which ends by itself.
  void strike(Member& worker);

  void restart_manager();
  void stop_plane(Member& member, Duration length);
  /// Cuts the route, makes it hang, or breaks the kubeconfig.
  void lose(Member& worker);
  void regain(Member& worker);
  /// Deletes all that the manager has put on a lost worker, as if that had been set up anew.
  void wipe(Member& worker);
  void set_gone(const Member& worker, bool gone);
  void delete_cluster(const Member& worker);

  /// When the last outage that `strike` began is over.
  Time over_at;

 private:
  RequestFault fault_for(Member& worker, const HttpRequest& request);
  void plan_end(Duration delay, std::function<void()> work);
  void mark_unwell(Member& member, Duration aftermath);
  void disturb_all();

  Fleet& fleet_;
  Submissions& submissions_;
  Timeline& timeline_;
  Dice& dice_;
  std::optional<Network> network_;
  std::set<std::string> bad_kubeconfigs_;
  /// By worker: how many of its requests go wrong, until `faults_end_`.
  std::map<std::string, double> fault_rates_;
  Time faults_end_;
  /// How many more of the manager's writes may be followed at once by a `strike`.
  std::int64_t timed_strikes_ = 0;
};

}  // namespace oncue::test
