#pragma once

#include "net/kubernetes/leader_elector.hpp"

namespace oncue {

/// The `holderIdentity` of every oncue begins with this.
inline constexpr std::string_view identity_prefix = "oncue_";

/// The Leases that a replica needs in order to lead: oncue's own and, if it exists and is another, Kueue's.
/// Holding that keeps a Kueue from admitting jobs beside oncue when someone scales it up again. Its functions
/// block.
class Election {
 public:
  enum class Leader { Nobody, Oncue, Other };

  Election(ApiClient& client, const LeaderElection& own, const std::optional<LeaderElection>& kueues);

  /// Reads the Leases. `Other` also stands for a Lease that cannot be read.
  Leader leader();
  /// Whether Kueue held a Lease when it was last read.
  bool lost_to_kueue() const;
  /// True while this process leads. Without `leaderElect` it always does.
  bool try_to_lead();
  /// See `LeaderElector::term`.
  std::function<bool()> term() const;
  void resign();
  /// Why the last try failed, unless another holds a Lease.
  std::string problem() const;

 private:
  /// oncue's own comes first, so that only one replica competes for Kueue's. Empty without `leaderElect`.
  std::vector<LeaderElector> electors_;
  /// How many of them the current term rests on.
  std::size_t held_ = 0;
};

}  // namespace oncue
