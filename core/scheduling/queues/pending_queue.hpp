#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "core/model/pending_reason.hpp"
#include "core/quota/workload_state.hpp"

namespace oncue {

/// The workloads that wait in one ClusterQueue. It refers to applicants, and does not own them.
///
/// Workloads of one shape form a batch, which is judged by its first member and is parked and woken whole. So
/// the cost of an event follows the number of shapes, and not the depth of the line.
class PendingQueue {
 public:
  struct ByRank {
    bool operator()(const PendingWorkload* left, const PendingWorkload* right) const {
      return left->rank < right->rank;
    }
  };
  using Members = std::set<const PendingWorkload*, ByRank>;

  /// How the last look at a batch ended.
  struct Diagnosis {
    Ref<PendingReason> reason;
    /// No release of quota can change it.
    bool unresolvable = false;
  };

  void add(const PendingWorkload& pending);
  void remove(const PendingWorkload& pending);

  /// The first member of each batch that is not parked, in order.
  const Members& heads() const { return heads_; }
  /// The member of its batch that follows it, or null.
  const PendingWorkload* next_equivalent(const PendingWorkload& pending) const;
  bool is_inadmissible(const PendingWorkload& pending) const;
  const std::optional<Diagnosis>& diagnosis(const PendingWorkload& pending) const;

  void set_diagnosis(const PendingWorkload& pending, Diagnosis diagnosis);
  /// A verdict that is about to change again. The rest of the batch keeps the one that it has, so that a
  /// contested queue does not rewrite the reasons of its whole line at every turn.
  void set_own_diagnosis(const PendingWorkload& pending, Diagnosis diagnosis);
  void mark_inadmissible(const PendingWorkload& pending);
  /// Wakes each parked batch for which `helped` is true of its first member and its verdict.
  void requeue(const std::function<bool(const PendingWorkload&, const Diagnosis&)>& helped);
  /// The same among those that are not hopeless, at no cost for the others.
  void requeue_resolvable(const std::function<bool(const PendingWorkload&)>& helped);
  /// Wakes, and drops the verdict of, each batch for which `affected` is true of its first member.
  void reset(const std::function<bool(const PendingWorkload&)>& affected);

  /// The members whose reason for waiting may have changed since the last call. `head` may be null.
  Members take_unexplained(const PendingWorkload* head);

 private:
  struct ClassKey {
    std::int32_t priority = 0;
    Key local_queue;
    Ref<Footprint> footprint;

    bool operator<(const ClassKey& other) const;
  };

  struct EquivalenceClass {
    Members members;
    std::optional<Diagnosis> diagnosis;
    bool inadmissible = false;
    /// The member that was judged alone, or null, and its verdict.
    const PendingWorkload* singled_out = nullptr;
    std::optional<Diagnosis> own_diagnosis;

    const PendingWorkload* front() const { return *members.begin(); }
  };

  using Classes = std::map<ClassKey, EquivalenceClass>;

  EquivalenceClass& class_of(const PendingWorkload& pending) const { return places_.at(&pending)->second; }
  void activate(EquivalenceClass& equivalents);
  void single_out(EquivalenceClass& equivalents, const PendingWorkload* pending);

  Classes classes_;
  std::unordered_map<const PendingWorkload*, Classes::iterator> places_;
  Members heads_;
  /// The parked batches that are not hopeless.
  std::set<EquivalenceClass*> resolvable_;
  Members unexplained_;
  const PendingWorkload* last_head_ = nullptr;
};

}  // namespace oncue
