#pragma once

#include <map>

#include "core/common/time.hpp"
#include "core/sharding/shard.hpp"

namespace oncue {

/// Numbers one tenure of one seat. No number is given twice, and a later tenure has a greater one.
using Epoch = std::uint64_t;
/// Numbers one connection of a node. A node that comes back gets another.
using LinkNumber = std::uint64_t;

/// What a node says of itself.
struct RoleOffer {
  std::string name;
  Roles roles;
};

struct Term {
  Shard shard;
  LinkNumber process = 0;
  Epoch epoch = 0;
  Time began;
};

/// Which node holds which seat.
///
/// A seat stays with its holder, unless that has two more parts of the role than another node. A holder that
/// fails is passed over if there is a standby, and the seat rests for longer after each failure.
class ShardAssignments {
 public:
  struct Turnover {
    std::vector<Term> ended;
    std::vector<Term> begun;
  };

  explicit ShardAssignments(const Split& split);

  /// Nothing begins before this has told of the epochs of earlier runs.
  void continue_after(Epoch last);
  void arrive(LinkNumber process, RoleOffer offer);
  void depart(LinkNumber process);
  /// Returns how long the seat will rest. The tenure must be current.
  Duration fail(Epoch epoch, Time now);

  /// Fills what is vacant, and returns all that has changed since the last call.
  Turnover settle(Time now);
  /// When a resting seat can next be filled.
  std::optional<Time> next_deadline() const;

  /// Null once it has ended.
  const Term* term(Epoch epoch) const;
  /// Null while it is vacant.
  const Term* term(const Shard& shard) const;
  std::vector<Shard> shards() const;
  const std::map<LinkNumber, RoleOffer>& processes() const { return processes_; }
  std::optional<Epoch> last_epoch() const { return last_epoch_; }

 private:
  struct ShardState {
    std::optional<Term> term;
    std::int64_t failures = 0;
    std::optional<LinkNumber> failed_on;
    std::optional<Time> rests_until;
  };

  void end(ShardState& state);
  std::int64_t parts_held(LinkNumber process, Role role) const;
  std::optional<LinkNumber> best_for(const Shard& shard, const ShardState& state) const;
  void fill(const Shard& shard, ShardState& state, Time now);

  std::map<Shard, ShardState> shards_;
  std::map<LinkNumber, RoleOffer> processes_;
  std::optional<Epoch> last_epoch_;
  Turnover turnover_;
};

}  // namespace oncue
