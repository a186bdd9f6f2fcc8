#include "core/multicluster/dispatch_steps.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/multicluster/offering.hpp"
#include "core/multicluster/running.hpp"
#include "core/multicluster/withdrawal.hpp"

namespace oncue {
namespace {

using Originals = std::vector<const Original*>;

bool must_leave(const Workload& workload) {
  return workload.status.evicted() || workload.metadata.deletion_timestamp;
}

/// The workload controller is about to evict it.
bool is_about_to_leave(const Workload& workload) {
  return !workload.spec.active || holds(workload.status.conditions, names::deactivation_target) ||
         std::ranges::any_of(workload.status.admission_checks,
                             [](const auto& check) { return check.state >= CheckState::Retry; });
}

class DispatchRules {
 public:
  explicit DispatchRules(DispatchPlan& plan) : plan_(plan) {}

  void run() {
    for (const auto& [cluster, copy] : view_.orphans) plan_.remove(cluster, *copy);
    sort_originals();
    if (!view_.kind) return reject_kind();
    for (const auto& [cluster, leaving] : leaving_) withdraw(leaving, cluster == home_, plan_);
    for (const auto* each : staying_) {
      if (!is_about_to_leave(*each->workload)) run_on_worker(*each, successor_of(*each), plan_);
    }
    const bool is_offered = offer_waiting();
    if (is_offered && home_.empty()) return;
    for (const auto& [cluster, jobs] : view_.job_copies) {
      if (cluster == home_ || leaving_.contains(cluster) || may_yet_be_offered()) continue;
      for (const auto& [key, job] : jobs) plan_.remove(cluster, *job);
    }
  }

 private:
  /// Also deletes the copies that no Workload needs.
  void sort_originals() {
    Originals placed;
    for (const auto& each : view_.originals) {
      const auto& workload = *each.workload;
      const auto& cluster = workload.status.cluster_name;
      const bool waits = cluster.empty() && is_ready_to_offer(workload);
      if (waits) waiting_.push_back(&each);
      if (!cluster.empty() && !workload.status.finished()) placed.push_back(&each);
      for (const auto& [holder, copy] : each.copies) {
        if (!waits && holder != cluster) plan_.remove(holder, *copy);
      }
    }
    // The slices of an elastic job share its Pods, so they stop together.
    const bool stops =
        !(view_.kind && view_.kind->is_set()) && std::ranges::any_of(placed, [](const Original* each) {
          return each->workload->status.admitted() && must_leave(*each->workload);
        });
    std::ranges::stable_partition(placed,
                                  [](const Original* each) { return each->workload->status.admitted(); });
    for (const auto* each : placed) {
      const auto& cluster = each->workload->status.cluster_name;
      const bool leaves = stops || must_leave(*each->workload) || !is_of_this_job(*each->workload) ||
                          (!home_.empty() && cluster != home_);
      (leaves ? leaving_[cluster] : staying_).push_back(each);
      if (!leaves) home_ = cluster;
    }
    if (placed.empty()) remove_replaced_slices();
  }

  /// A worker that runs Kueue finds an elastic job's Pods through its first slice, so that stays while they do.
  void remove_replaced_slices() {
    for (const auto& each : view_.originals) {
      const auto& cluster = each.workload->status.cluster_name;
      if (const auto* copy = each.copy_on(cluster)) plan_.remove(cluster, *copy);
    }
  }

  bool is_ready_to_offer(const Workload& workload) const {
    const auto* own = view_.workers.check_of(workload);
    // One that was admitted before its queue got the check runs on this cluster, and is left to.
    return own && !workload.status.admitted() && !workload.status.finished() && !must_leave(workload) &&
           !is_about_to_leave(workload) &&
           std::ranges::all_of(workload.status.admission_checks, [&](const auto& check) {
             return &check == own || check.state == CheckState::Ready;
           });
  }

  /// False for the Workload of an earlier job of the same name.
  bool is_of_this_job(const Workload& workload) const {
    if (view_.jobs.empty() || view_.key.type == pod_group_type) return true;
    const auto& owners = workload.metadata.owner_references;
    return std::ranges::find(owners, view_.jobs.begin()->second->metadata.uid, &OwnerReference::uid) !=
           owners.end();
  }

  const Original* successor_of(const Original& slice) const {
    const auto at = std::ranges::find_if(staying_, [&](const Original* each) {
      return predecessor_of(*each->workload) == slice.workload->metadata.key();
    });
    return at == staying_.end() ? nullptr : *at;
  }

  void reject_kind() {
    for (const auto* each : waiting_) {
      plan_.set_check(
          *each->workload, CheckState::Rejected,
          view_.key.type == Workload::kind
              ? "No multikueue adapter found: the Workload has no job that could be sent to a worker"
              : fmt::format("No multikueue adapter found for owner kind {}: describe it with managedBy, "
                            "or list it in multiKueue.externalFrameworks",
                            view_.key.type));
    }
  }

  /// The job has not been seen. Either its watch lags, or it lacks `managedBy` and so would run on the manager.
  void look_for_job() {
    const auto& manager = plan_.memory.foreign_manager;
    if (!view_.kind->managed_by) return;
    if (!manager) {
      if (!plan_.is_due(plan_.memory.next_read)) return;
      plan_.steps.edits.emplace_back(Read<OtherObject>{
          {{view_.key.key.name, view_.key.key.namespace_}, lasting_name(view_.kind->resource.name), "{}"}});
      plan_.memory.next_read = view_.now + Seconds(5);
      return;
    }
    for (const auto* each : waiting_) {
      plan_.set_check(
          *each->workload, CheckState::Rejected,
          fmt::format("The owner is not managed by Kueue: its managedBy is \"{}\", and not \"{}\". That "
                      "is set when a job is created in a queue with this check, so create it again",
                      *manager, names::multikueue_controller));
    }
  }

  /// A job that Kueue has dispatched a moment ago must not be taken for a leftover.
  bool may_yet_be_offered() const { return home_.empty() && !waiting_.empty() && view_.jobs.empty(); }

  /// Returns whether any Workload is being offered.
  bool offer_waiting() {
    if (waiting_.empty()) return false;
    if (view_.jobs.empty()) {
      look_for_job();
      return false;
    }
    const auto is_over = [&](const auto& entry) {
      return entry.second->metadata.deletion_timestamp || view_.kind->activity_of(*entry.second).ended;
    };
    if ((home_.empty() && !leaving_.empty()) || std::ranges::all_of(view_.jobs, is_over)) return false;
    std::erase_if(waiting_, [&](const Original* each) { return !is_of_this_job(*each->workload); });
    if (!home_.empty()) {
      for (const auto* each : waiting_) offer_at_home(*each);
      return true;
    }
    // One Workload finds the worker for all. The choice must not pass to another while it is nominated.
    const auto first = std::ranges::max_element(waiting_, {}, [](const Original* each) {
      return !each->workload->status.nominated_cluster_names.empty();
    });
    if (first != waiting_.end()) offer(**first, "", plan_);
    return first != waiting_.end();
  }

  void offer_at_home(const Original& original) {
    if (view_.kind->is_set()) return offer(original, home_, plan_);
    const auto is_its_predecessor = [&](const Original* each) {
      return predecessor_of(*original.workload) == each->workload->metadata.key() &&
             each->workload->status.admitted();
    };
    if (std::ranges::any_of(staying_, is_its_predecessor)) plan_.report(*original.workload).cluster = home_;
  }

  DispatchPlan& plan_;
  const DispatchView& view_ = plan_.view;
  /// The worker of the Workloads that stay.
  std::string home_;
  Originals waiting_;
  Originals staying_;
  ByCluster<Originals> leaving_;
};

}  // namespace

DispatchSteps next_dispatch_steps(const DispatchView& view, DispatchMemory& memory) {
  DispatchPlan plan(view, memory);
  DispatchRules(plan).run();
  return std::move(plan.steps);
}

}  // namespace oncue
