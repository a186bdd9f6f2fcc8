#pragma once

#include "core/quota/ledger.hpp"
#include "core/scheduling/queues/pending_queue.hpp"
#include "core/scheduling/queues/preemption_history.hpp"
#include "core/scheduling/queues/queue_totals.hpp"
#include "core/scheduling/queues/tree_plan.hpp"
#include "core/topology/gangs.hpp"

namespace oncue {

class Tree;
struct Queue;

/// A workload that a tree's ledgers count.
struct Tenant {
  enum class Tenure {
    Running,
    /// Evicted, but not yet stopped.
    Leaving,
    /// A preemptor that waits for its victims. The quota is held for it.
    Arriving,
  };

  Occupant occupant;
  Tenure tenure = Tenure::Running;
  Queue* queue = nullptr;
  Claims claims;
  /// Its room on nodes, which counts in the same two ledgers.
  Booking booking;
};

/// Lowest priority first, then the one that got its quota last.
struct GivesWaySooner {
  bool operator()(const Tenant* left, const Tenant* right) const;
};

/// One ClusterQueue. It outlives the trees that it belongs to, and also exists while workloads name a
/// ClusterQueue that does not.
struct Queue {
  std::string name;
  Line line;
  std::map<Key, Tenant> tenants;
  /// The same tenants, in the order in which they give way.
  std::set<Tenant*, GivesWaySooner> weakest_first;
  /// Those of them that are Leaving.
  std::set<Tenant*, GivesWaySooner> leaving;
  Tally tally;
  /// The applicant that has preempted, and stays first until it is admitted. Null if there is none.
  const Applicant* preemptor = nullptr;
  /// What its victims held, by the account that they were in.
  struct Vacated {
    Ticket victim;
    Account account = 0;
    Claims claims;
  };
  std::vector<Vacated> vacated;

  // Set by the tree.
  Tree* tree = nullptr;
  Account account = 0;
  Ref<ClusterQueue> object;
  std::optional<Cause> closed;
  /// Whether some of its flavors have a topology, and whether all do.
  bool has_topology = false;
  bool only_topology = false;

  const ClusterQueueSpec& spec() const { return object->spec; }
  bool strict() const { return spec().queueing_strategy == QueueingStrategy::StrictFIFO; }
  bool preempts() const {
    return spec().preemption.within_cluster_queue != PreemptionPolicy::Never ||
           spec().preemption.reclaim_within_cohort != PreemptionPolicy::Never;
  }
};

/// A cohort tree: its queues, and two ledgers of their tenants.
///
/// `actual` counts what is reserved now. `planned` counts what will be once the evictions under way are over.
/// Victims are chosen on `planned`, so that two preemptors never count on the same quota and nobody is evicted
/// for room that is already coming. A reservation must fit both.
class Tree {
 public:
  /// Takes in the queues of `plan`, and charges their tenants.
  Tree(TreePlan plan, std::map<std::string, Queue>& queues);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  Ledger planned;
  Ledger actual;
  Precedents precedents;

  const TreePlan& plan() const { return plan_; }
  const std::vector<Queue*>& queues() const { return queues_; }
  /// Null for a cohort.
  Queue* queue_at(Account account) const { return queue_at_[account]; }
  const std::vector<Account>& children(Account account) const { return children_[account]; }
  bool is_within(Account account, Account ancestor) const;
  /// The child of the nearest common ancestor of two queues that lies on the side of `account`.
  Account branch(Account account, Account other) const;
  /// Such as "/company/team/queue".
  std::string path(Account account) const;

  /// Empty if no account of the tree has quota of that name.
  std::optional<Slot> slot(const std::string& flavor, const std::string& resource) const;
  Claims claims(const Admission& admission) const;

  void charge(const Tenant& tenant);
  void credit(const Tenant& tenant);

 private:
  AccountTerms terms_of(const TreePlan::Member& member);

  TreePlan plan_;
  std::vector<Queue*> queues_;
  std::vector<Queue*> queue_at_;
  std::vector<std::vector<Account>> children_;
  std::map<std::string, std::uint32_t> resource_numbers_;
  std::map<std::string, std::uint32_t> flavor_numbers_;
};

/// Adds a tenant to its queue, and to the queue's tree if it has one.
Tenant& seat(Queue& queue, Fleet& fleet, Occupant occupant, Tenant::Tenure tenure);
/// Does nothing if the queue has no such tenant.
void unseat(Queue& queue, const Key& key);
void start_leaving(Tenant& tenant);
/// For when the nodes of its domains have changed, or its Pods on them.
void book_anew(Tenant& tenant, Fleet& fleet);

}  // namespace oncue
