#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "core/quota/workload_state.hpp"

namespace oncue {

/// The workloads that wait in one ClusterQueue. It refers to applicants, and does not own them.
///
/// Workloads of one shape form a batch, which is judged by its first member and is parked and woken whole. So
/// the cost of an event follows the number of shapes, and not the depth of the line.
class Line {
 public:
  struct ByRank {
    bool operator()(const Applicant* left, const Applicant* right) const { return left->rank < right->rank; }
  };
  using Applicants = std::set<const Applicant*, ByRank>;

  /// How the last look at a batch ended.
  struct Verdict {
    Cause cause;
    /// No release of quota can change it.
    bool hopeless = false;
  };

  void add(const Applicant& applicant);
  void remove(const Applicant& applicant);

  /// The first member of each batch that is not parked, in order.
  const Applicants& fronts() const { return fronts_; }
  /// The member of its batch that follows it, or null.
  const Applicant* next_in_batch(const Applicant& applicant) const;
  bool is_parked(const Applicant& applicant) const;
  const std::optional<Verdict>& verdict(const Applicant& applicant) const;

  void judge(const Applicant& applicant, Verdict verdict);
  /// A verdict that is about to change again. The rest of the batch keeps the one that it has, so that a
  /// contested queue does not rewrite the reasons of its whole line at every turn.
  void judge_alone(const Applicant& applicant, Verdict verdict);
  void park(const Applicant& applicant);
  /// Wakes each parked batch for which `helped` is true of its first member and its verdict.
  void wake(const std::function<bool(const Applicant&, const Verdict&)>& helped);
  /// The same among those that are not hopeless, at no cost for the others.
  void wake_hopeful(const std::function<bool(const Applicant&)>& helped);
  /// Wakes, and drops the verdict of, each batch for which `affected` is true of its first member.
  void reconsider(const std::function<bool(const Applicant&)>& affected);

  /// The members whose reason for waiting may have changed since the last call. `head` may be null.
  Applicants take_unexplained(const Applicant* head);

 private:
  struct Shape {
    std::int32_t priority = 0;
    Key local_queue;
    Ref<Footprint> footprint;

    bool operator<(const Shape& other) const;
  };

  struct Batch {
    Applicants members;
    std::optional<Verdict> verdict;
    bool parked = false;
    /// The member that was judged alone, or null, and its verdict.
    const Applicant* singled_out = nullptr;
    std::optional<Verdict> its_verdict;

    const Applicant* front() const { return *members.begin(); }
  };

  using Batches = std::map<Shape, Batch>;

  Batch& batch_of(const Applicant& applicant) const { return places_.at(&applicant)->second; }
  void unpark(Batch& batch);
  void single_out(Batch& batch, const Applicant* applicant);

  Batches batches_;
  std::unordered_map<const Applicant*, Batches::iterator> places_;
  Applicants fronts_;
  /// The parked batches that are not hopeless.
  std::set<Batch*> hopeful_;
  Applicants unexplained_;
  const Applicant* last_head_ = nullptr;
};

}  // namespace oncue
