#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "core/model/pending_reason.hpp"
#include "core/quota/workload_state.hpp"

namespace oncue {

/// The pending workloads of one ClusterQueue, like Kueue's heap and its inadmissible workloads together. It
/// points to them, and does not own them.
///
/// Workloads with the same priority, LocalQueue and footprint form an equivalence class. Only the first member
/// is tried, and the whole class is marked inadmissible or requeued. So the cost of an event depends on the
/// number of classes, and not on the number of workloads.
class PendingQueue {
 public:
  struct ByRank {
    bool operator()(const PendingWorkload* left, const PendingWorkload* right) const {
      return left->rank < right->rank;
    }
  };
  using Members = std::set<const PendingWorkload*, ByRank>;

  /// Why an equivalence class was not admitted when it was last tried.
  struct Diagnosis {
    Ref<PendingReason> reason;
    /// No release of quota can make the class fit.
    bool unresolvable = false;
  };

  void add(const PendingWorkload& pending);
  void remove(const PendingWorkload& pending);

  /// The first member of each class that is not inadmissible, by rank.
  const Members& heads() const { return heads_; }
  /// The next member of the same class, or null.
  const PendingWorkload* next_equivalent(const PendingWorkload& pending) const;
  bool is_inadmissible(const PendingWorkload& pending) const;
  const std::optional<Diagnosis>& diagnosis(const PendingWorkload& pending) const;

  void set_diagnosis(const PendingWorkload& pending, Diagnosis diagnosis);
  /// Sets a short-lived diagnosis for this workload alone. The rest of its class keeps the old one. Otherwise a
  /// contested queue would rewrite the status of all its pending Workloads in every round.
  void set_own_diagnosis(const PendingWorkload& pending, Diagnosis diagnosis);
  void mark_inadmissible(const PendingWorkload& pending);
  /// Requeues each inadmissible class for which `helped` is true of its first member and its diagnosis.
  void requeue(const std::function<bool(const PendingWorkload&, const Diagnosis&)>& helped);
  /// The same, but it does not even visit the classes that are `unresolvable`.
  void requeue_resolvable(const std::function<bool(const PendingWorkload&)>& helped);
  /// Requeues each class for which `affected` is true of its first member, and drops its diagnosis.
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
    /// The member that `set_own_diagnosis` was called for, or null, and its diagnosis.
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
  /// The inadmissible classes that are not `unresolvable`.
  std::set<EquivalenceClass*> resolvable_;
  Members unexplained_;
  const PendingWorkload* last_head_ = nullptr;
};

}  // namespace oncue
