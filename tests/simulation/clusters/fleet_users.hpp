#pragma once

#include "tests/simulation/clusters/submissions.hpp"

namespace oncue::test {

/// On an object that a worker's own user or another manager has made.
inline constexpr auto foreign_label = "example.com/foreign";

/// The users of the manager and of the workers.
class FleetUsers {
 public:
  FleetUsers(Fleet& fleet, Submissions& submissions, Timeline& timeline, Dice& dice)
      : fleet_(fleet), submissions_(submissions), timeline_(timeline), dice_(dice) {}

  void act();
  /// Submits a Job for which every cluster has room.
  const Submission& submit_to_spare_queue();

  /// The UIDs of the foreign objects that their own users have deleted.
  std::set<std::string> deleted;

 private:
  Submission& add_submission(const std::string& kind, const std::string& name);
  void submit();
  /// Mostly one that runs. Null if none is wanted.
  Submission* pick(bool only_elastic);
  void draw_manifests(Submission& submission);
  void act_on_manager(Submission& submission);
  void act_on_worker(Submission& submission);
  void withdraw(Submission& submission);
  void resize();
  void create_local_job(const Member& worker, const std::string& name);
  void take_name(Submission& submission);
  void delete_foreign_object();

  Fleet& fleet_;
  Submissions& submissions_;
  Timeline& timeline_;
  Dice& dice_;
  int local_jobs_ = 0;
};

}  // namespace oncue::test
