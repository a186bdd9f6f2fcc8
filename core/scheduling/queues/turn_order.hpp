#pragma once

#include <functional>
#include <initializer_list>

#include "core/scheduling/queues/quota_layout.hpp"
#include "core/scheduling/queues/rank_tree.hpp"

namespace oncue {

/// A LocalQueue's past use, for admission fair sharing. The least goes first.
using UsageOf = std::function<double(const Key& local_queue)>;

/// What could let a pending workload in.
enum class Prospect {
  /// The workload is new, or its ClusterQueue has changed.
  Unassessed,
  /// A release of quota or of room on nodes.
  Resolvable,
  /// Only an edit of the queues or flavors.
  Unresolvable,
  /// Only a match of its namespace with `namespaceSelector`.
  NotSelected,
  /// Only a change of its `Restriction`. It is never offered as a head.
  Restricted,
};

/// What sets the order of one ClusterQueue's pending workloads, besides their ranks.
struct LineRules {
  /// Set under admission fair sharing.
  const UsageOf* usage_of = nullptr;
  Duration ageing_step{};
  /// Whether a workload may be admitted where one that differs only in its time limit is not.
  bool by_time_limit = false;
  /// The same for its user.
  bool by_user = false;
};

/// The order in which one ClusterQueue offers heads: by `place_of` or, under admission fair sharing, by the
/// usage of their LocalQueues first. It holds the first member of each equivalence class, as active or as
/// inadmissible.
///
/// Requeueing, skipping and searching visit each group of classes, but only a few of the classes in it.
class TurnOrder {
 public:
  /// Classes that are requeued together, and that keep their order when usage changes.
  struct Group {
    Prospect prospect = Prospect::Unassessed;
    /// Empty without admission fair sharing.
    Key local_queue;
    /// A bit for each slot that they ask for. The least request of a CPU job and a GPU job together would be
    /// one that nearly always fits.
    std::uint64_t slots = 0;

    auto operator<=>(const Group&) const = default;
  };

  struct Turn {
    const PendingWorkload* pending = nullptr;
    /// How many active classes come before it.
    std::size_t number = 0;
  };

  /// The most that the workload in some place could get. It must not be greater for a later place.
  using ReachAt = std::function<Reach(const Rank& place)>;

  enum class Among { Active, All };

  explicit TurnOrder(LineRules rules = {}) : rules_(rules) {}

  const LineRules& rules() const { return rules_; }
  Rank place_of(const Identity& workload) const { return aged(workload.rank, rules_.ageing_step); }

  Group group_of(const PendingWorkload& pending, Prospect prospect, const LeastRequest& least) const;
  void insert(const Group& group, const PendingWorkload& pending, const LeastRequest& least, bool active);
  /// Returns whether it was active.
  bool erase(const Group& group, const PendingWorkload& pending);

  /// The first active class. Null if there is none.
  const PendingWorkload* head() const;
  /// The active class of the best rank, whatever the usage, other than that of `except`. Null if there is none.
  const PendingWorkload* best_ranked(const PendingWorkload& except) const;
  /// The first active, resolvable class whose request is within `reach`. With `after`, the next after that one.
  std::optional<Turn> first_within(const QuotaLayout& layout, const ReachAt& reach,
                                   const PendingWorkload* after = nullptr, Among among = Among::Active) const;
  /// The first resolvable class, active or not. With `after`, the next after that one. Null if there is none.
  const PendingWorkload* first_resolvable(const PendingWorkload* after = nullptr) const;

  /// Makes the first so many active classes inadmissible, or all if there are fewer.
  void skip(std::size_t turns);
  void requeue(std::initializer_list<Prospect> prospects);

 private:
  using Tree = RankTree<const PendingWorkload*, LeastRequest>;
  using Position = std::pair<double, Rank>;

  struct Classes {
    Tree active;
    Tree inadmissible;
  };

  double usage_of(const Key& local_queue) const {
    return rules_.usage_of ? (*rules_.usage_of)(local_queue) : 0;
  }
  /// The resolvable class that comes first of those which `find` gives. That is called with each tree, the
  /// place to start after or null, and a test of whether a place would come first so far.
  template <class Find>
  std::pair<const PendingWorkload*, Position> first_of(const PendingWorkload* after, Among among,
                                                       Find find) const;
  static void skip_among(const std::vector<Classes*>& groups, std::size_t turns);

  LineRules rules_;
  std::map<Group, Classes> groups_;
};

}  // namespace oncue
