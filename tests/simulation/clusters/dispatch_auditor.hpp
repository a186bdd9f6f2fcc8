#pragma once

#include "tests/simulation/clusters/submissions.hpp"

namespace oncue::test {

/// Checks each write in each cluster, and each request that the manager sends to a worker. It shares no rules
/// with the dispatcher. It keeps the submissions' objects up to date. All functions throw Violation.
class DispatchAuditor {
 public:
  /// `deleted` has the UIDs of the foreign objects that may go.
  DispatchAuditor(Fleet& fleet, Submissions& submissions, const Timeline& timeline,
                  const std::set<std::string>& deleted)
      : fleet_(fleet), submissions_(submissions), timeline_(timeline), deleted_(deleted) {}

  void check(const Member& cluster, const Revision& revision);
  void check(const Member& worker, const HttpRequest& request);
  /// Checks that a loss is noticed, and acted on, in time. Call it every few seconds.
  void check_deadlines();
  /// Until then the manager may prefer other workers to one whose faults have kept a job from being created.
  Time passed_over_until() const { return passed_over_until_; }

 private:
  /// The manager's view of a worker.
  struct Standing {
    /// From the condition Active, while that is False.
    std::optional<Time> inactive_since;
    /// When the last such time began and ended.
    std::pair<Time, Time> last_inactive;
    bool is_gone = false;
    /// Since when `check_deadlines` has found it lost.
    std::optional<Time> lost_since;
  };

  /// Of one submission.
  struct History {
    /// When a Workload, by name, could last be copied to a worker. `never` while it can.
    std::map<std::pair<std::string, std::string>, Time> offered_until;
    /// The same for the job, by worker.
    std::map<std::string, Time> chosen_until;
    /// The workers that have admitted a copy, with its name.
    std::set<std::pair<std::string, std::string>> admissions;
    /// By worker: the last lease of a copy there.
    std::map<std::string, Time> leases;
    /// The workers that have been given up on while they still had the job.
    std::set<std::string> abandoned;
    /// When a preemption gate was last opened, by worker.
    std::map<std::string, Time> gates_opened;
    bool has_ended_on_worker = false;
    bool is_finished = false;
    int runs = 0;
  };

  void check_cluster(const MultiKueueCluster& cluster, bool deleted);
  void check_foreign(const Revision& revision);
  void check_on_manager(Submission& submission, const Revision& revision);
  void check_original(Submission& submission, const Ref<Workload>& before, const Workload& after, bool deleted);
  void note_offers(const Submission& submission, const Workload& workload, bool deleted);
  void check_release(Submission& submission, const std::string& what);
  void check_on_worker(const Member& worker, Submission& submission, const Revision& revision);
  void check_copy(const Member& worker, Submission& submission, const Ref<Workload>& before,
                  const Workload& after);
  void check_start(const Member& worker, const Submission& submission);
  void check_creation(const Member& worker, const Json& object);

  /// Whether the manager and the route to the worker have had no trouble for so long.
  bool is_calm(const Member& worker, Duration span) const;
  bool has_timed_out(const Member& worker) const;
  /// Whether the worker could not stop the job when its lease expired.
  bool has_missed_lease(const Member& worker, const Submission& submission);

  Fleet& fleet_;
  Submissions& submissions_;
  const Timeline& timeline_;
  const std::set<std::string>& deleted_;
  std::map<std::string, Standing> standings_;
  std::map<std::string, History> histories_;
  Time passed_over_until_;
};

}  // namespace oncue::test
