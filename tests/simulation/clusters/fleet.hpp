#pragma once

#include <deque>

#include "tests/simulation/timeline.hpp"
#include "tests/support/virtual_cluster.hpp"

namespace oncue::test {

inline constexpr auto multikueue_check = "multikueue";
/// The second admission check of the manager's queue "main".
inline constexpr auto late_check = "approval";
inline constexpr auto outside_dispatcher = "example.com/dispatcher";
/// It is in every kubeconfig.
inline constexpr auto worker_token = "s3cret";
inline constexpr Seconds simulated_grace_period{10};

/// One cluster, and what is really the matter with it. Only the auditors may go by that.
struct Member : VirtualCluster {
  using VirtualCluster::VirtualCluster;

  /// Of the ClusterQueue "main". The queue "spare" has one core.
  std::int64_t cores = 0;
  /// Until then its oncue or its API server was down, or slowed by faults. `never` while that lasts.
  Time unwell_until;
  /// The same for the route to a worker, and for its kubeconfig.
  Time unreachable_until;
  /// Whether the manager cannot reach it at all.
  bool is_lost = false;
  /// The auditor of the fields that its controllers write.
  std::optional<Owned<StoreHandle>> store;
};

/// A manager and three workers, whose settings are drawn from the seed.
class Fleet {
 public:
  Fleet(Timeline& timeline, Dice& dice);

  /// Starts the clusters, and creates their queues. At least two workers are then connected.
  void start();
  static void start_plane(Member& member);

  Member& manager() { return members.front(); }
  const Member& manager() const { return members.front(); }
  Member& any_worker() { return *workers.at(static_cast<std::size_t>(dice_.below(std::ssize(workers)))); }
  const MultiKueueSettings& settings() const { return manager().environment.configuration.multi_kueue; }

  /// Gives the worker a kubeconfig and a MultiKueueCluster, unless it has them, and lists it in the config.
  void connect(const Member& worker);
  void set_listed(const Member& worker, bool listed);
  /// Each call makes another text. The manager refuses one that is not `usable`.
  void set_kubeconfig(const Member& worker, bool usable);

  /// These write a line of the trace.
  Answer create(const Member& member, const Json& document);
  void patch(const Member& member, std::string_view kind, const std::string& name, const Json& patch,
             const std::string& suffix = "");
  void remove(const Member& member, std::string_view kind, const std::string& name);

  /// Throws Violation if a controller has written a field that it does not own, or a valid call was refused.
  void check();
  /// For a call that must succeed.
  void expect(Answer answer) { awaited_.push_back(std::move(answer)); }
  void count(const std::string& rare_path) { ++counters[rare_path]; }

  bool has_late_check;
  /// Whether the dispatcher runs in a process that has joined the manager's hub.
  bool has_joined_processes;
  std::deque<Member> members;
  std::vector<Member*> workers;
  /// The workers in the MultiKueueConfig.
  std::vector<std::string> listed;
  std::map<std::string, std::int64_t> counters;

 private:
  void create_queues(const Member& member);

  Timeline& timeline_;
  Dice& dice_;
  int kubeconfigs_ = 0;
  std::vector<Answer> awaited_;
  std::optional<std::string> trespass_;
};

template <class List>
const auto& any_of(const List& list, Dice& dice) {
  return *std::next(list.begin(), dice.below(std::ssize(list)));
}

}  // namespace oncue::test
