#pragma once

#include <list>

#include "core/scheduling/preemption/victims.hpp"

// What the two ways of choosing victims have in common.
namespace oncue {

Victims victims_by_priority(const Contender& contender, const Need& need);
Victims victims_by_share(const Contender& contender, const Need& need);

bool may_evict(PreemptionPolicy policy, const Rank& preemptor, const Rank& candidate);
bool has_room(const Contender& contender, const Need& need);
bool borrows_contested(const Tree& tree, Account account, const Need& need);

/// Tenants in the order in which they give way. They are found one at a time, so that a search costs what it
/// looks at, and not what runs.
class Candidates {
 public:
  Candidates() = default;
  /// Those of `queue` that the contender's policies let it evict. With `by_usage`, under admission fair
  /// sharing, those of the LocalQueue that has used most go first.
  Candidates(Queue& queue, const Contender& contender, const Need& need, bool by_usage);

  bool empty() const { return found_.empty(); }
  Tenant* front() const { return found_.front(); }
  /// Null if there is none left.
  Tenant* pop();
  void push_back(Tenant* tenant) { found_.push_back(tenant); }

 private:
  bool find_next();

  std::list<Tenant*> found_;
  std::set<Tenant*, GivesWaySooner>::const_iterator next_;
  std::set<Tenant*, GivesWaySooner>::const_iterator end_;
  PreemptionPolicy policy_ = PreemptionPolicy::Never;
  const Rank* rank_ = nullptr;
  const Need* need_ = nullptr;
  std::set<std::string> immune_;
};

}  // namespace oncue
