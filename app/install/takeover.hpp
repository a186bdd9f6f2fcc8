#pragma once

#include "app/install/attach_configuration.hpp"
#include "app/install/election.hpp"
#include "core/shadow/dry_run.hpp"

namespace oncue {

struct TakeoverOptions {
  /// Scale Kueue down, and do not wait for someone else to.
  bool stop_kueue = false;
  bool ignore_unsupported = false;
  bool allow_disruption = false;
};

/// Decides when a replica may compete for the Lease: once Kueue has stopped, and only if that harms nothing.
class Takeover {
 public:
  enum class State {
    /// What was found may be a moment's state, or the cluster could not be read.
    Undecided,
    /// The log lists why.
    Refused,
    /// It would stop Kueue now, but for `note_serving`.
    Checked,
    AwaitingKueue,
    Cleared,
  };

  /// `configuration` is that of `found`, within oncue's rights.
  Takeover(const AttachConfiguration& found, Configuration configuration, TakeoverOptions options,
           ClusterEditor& editor, Election& election)
      : found_(found),
        configuration_(std::move(configuration)),
        options_(options),
        editor_(editor),
        election_(election) {}

  /// Takes the next step, unless it is too soon after the last. Blocks.
  State advance();
  /// Kueue is not stopped before this call, since the replica could still fail to start.
  void note_serving() { serving_ = true; }
  State state() const { return state_; }
  /// Why it is `Refused`, and what to do.
  const std::string& advice() const { return advice_; }
  /// Whether the last step found that neither Kueue nor another oncue is running.
  bool is_vacant() const { return vacant_; }
  /// Whether the last step could read the cluster.
  bool could_read() const { return problem_.empty(); }
  /// Starts again, as when Kueue has regained the Lease.
  void reset();

 private:
  using Clock = std::chrono::steady_clock;

  State next_state();
  /// `Cleared` if oncue can serve every object, and would stop no job.
  State check(bool kueue_runs);
  /// Empty if another look is needed to tell.
  std::optional<std::vector<Disruption>> lasting_disruptions(bool kueue_runs);
  bool follows_oncue() const;
  void list(std::vector<std::string> findings);

  const AttachConfiguration& found_;
  Configuration configuration_;
  TakeoverOptions options_;
  ClusterEditor& editor_;
  Election& election_;
  State state_ = State::Undecided;
  Clock::time_point next_step_;
  bool vacant_ = false;
  bool serving_ = false;
  bool stopped_kueue_ = false;
  /// The jobs that the last look found would be stopped.
  std::optional<std::set<std::string>> suspects_;
  std::vector<std::string> findings_;
  std::string advice_;
  std::string problem_;
};

}  // namespace oncue
