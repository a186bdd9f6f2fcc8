#pragma once

#include <map>

#include "core/common/time.hpp"
#include "core/sharding/shard.hpp"

namespace oncue {

/// Numbers one `Term`. No number is given twice, and a later term has a greater one, so the hub can drop the
/// messages of a controller that it has replaced.
using Epoch = std::uint64_t;
/// Numbers one connection of a process to the hub. A process that reconnects gets another.
using LinkNumber = std::uint64_t;

/// The name of a process, and the roles that it is willing to run.
struct RoleOffer {
  std::string name;
  Roles roles;
};

/// One run of one shard's controller in one process, from its assignment until it fails or is moved.
struct Term {
  Shard shard;
  LinkNumber process = 0;
  Epoch epoch = 0;
  Time began;
};

/// Decides which of oncue's processes runs each shard.
///
/// A shard stays with its process, unless that has at least two more shards of the role than another process
/// that offers it. After a failure the shard goes to a standby if there is one, with a backoff that grows with
/// each failure.
class ShardAssignments {
 public:
  struct TermChanges {
    std::vector<Term> ended;
    std::vector<Term> begun;
  };

  explicit ShardAssignments(const Split& split);

  /// Takes the last epoch of the hub's earlier runs. No term begins before this call, so no epoch is reused.
  void continue_after(Epoch last);
  void arrive(LinkNumber process, RoleOffer offer);
  void depart(LinkNumber process);
  /// Ends a term whose controller has failed, and returns the backoff before the next. The term must be
  /// current.
  Duration fail(Epoch epoch, Time now);

  /// Assigns the shards that have no process, and returns the terms that have ended or begun since the last
  /// call.
  TermChanges settle(Time now);
  /// When the next backoff ends, at which `settle` should be called.
  std::optional<Time> next_deadline() const;

  /// Null once that term has ended.
  const Term* term(Epoch epoch) const;
  /// Null while no process runs the shard.
  const Term* term(const Shard& shard) const;
  std::vector<Shard> shards() const;
  const std::map<LinkNumber, RoleOffer>& processes() const { return processes_; }
  std::optional<Epoch> last_epoch() const { return last_epoch_; }

 private:
  struct ShardState {
    std::optional<Term> term;
    std::int64_t failures = 0;
    std::optional<LinkNumber> failed_on;
    std::optional<Time> backoff_until;
  };

  void end(ShardState& state);
  std::int64_t parts_held(LinkNumber process, Role role) const;
  std::optional<LinkNumber> best_for(const Shard& shard, const ShardState& state) const;
  void fill(const Shard& shard, ShardState& state, Time now);

  std::map<Shard, ShardState> shards_;
  std::map<LinkNumber, RoleOffer> processes_;
  std::optional<Epoch> last_epoch_;
  TermChanges changes_;
};

}  // namespace oncue
