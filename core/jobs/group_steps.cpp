#include "core/jobs/group_steps.hpp"

#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/group_metadata.hpp"
#include "core/jobs/keyed_lists.hpp"
#include "core/jobs/pod_costs.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/jobs/recorded_containers.hpp"
#include "core/topology/annotations.hpp"

namespace oncue {
namespace {

/// How long an evicted Pod keeps its finalizer while it waits for a replacement. Until then the group keeps its
/// Workload, and so its position in the queue.
constexpr std::chrono::minutes replacement_grace{5};

bool is_deleted(const Ref<Pod>& pod) { return pod->metadata.deletion_timestamp.has_value(); }
bool was_stopped(const Pod& pod) { return holds(pod.status.conditions, names::termination_target); }
bool says(const Pod& pod, const char* flag) { return value_of(pod.metadata.annotations, flag) == "true"; }
OwnerReference reference_to(const Pod& pod) { return {"v1", pod_type, pod.metadata.name, pod.metadata.uid}; }

std::set<std::string> owners_of(const Workload& workload) {
  std::set<std::string> uids;
  for (const auto& owner : workload.metadata.owner_references) uids.insert(owner.uid);
  return uids;
}

class GroupRules {
 public:
  GroupRules(std::string group, const Pods& pods, const JobContext& context, PodPlan& plan)
      : group_(std::move(group)), pods_(pods), context_(context), plan_(plan) {
    const auto live =
        std::ranges::find_if(pods, [](const auto& pod) { return !is_deleted(pod) && !pod->ended(); });
    first_ = live == pods.end() ? pods.front() : *live;
    outline_ = {.api_version = "v1", .object = first_, .suspended = false};
  }

  void without_workload() {
    Pods waiting;
    for (const auto& pod : pods_) is_waiting(*pod) ? waiting.push_back(pod) : plan_.release(*pod);
    if (!plan_.stop(pods_, "NoMatchingWorkload", "It has no Workload") || waiting.empty()) return;
    if (const auto name = prebuilt_workload_name(first_->metadata); !name.empty())
      return plan_.add(lacking(Workload::kind, name));
    TemplateMetadata copied;
    if (const auto problem = compose(waiting, copied)) return plan_.warn("ErrWorkloadCompose", *problem);
    plan_.add(create_workload(outline_, context_, [&](Workload& workload) {
      if (group_.empty()) return;
      workload.metadata.name = group_;
      workload.metadata.labels.merge(copied.labels);
      workload.metadata.annotations.merge(copied.annotations);
      workload.metadata.labels.erase(names::job_uid_label);
      owners_edit(waiting).apply_to(workload);
    }));
  }

  /// Handles a Workload that has the wanted name, but is not the group's: adopts it if it is prebuilt and
  /// unowned, and otherwise reports the name conflict.
  void handle_name_conflict(const Workload& workload) {
    const bool is_free = prebuilt_workload_name(first_->metadata) == workload.metadata.name &&
                         !job_key_of(workload) && !workload.metadata.deletion_timestamp &&
                         may_adopt(first_->metadata, workload);
    if (is_free && group_.empty()) return plan_.add(adopt(workload, outline_));
    if (is_free) return plan_.add({Patch{workload, owners_edit(pods_)}});
    for (const auto& pod : pods_) {
      if (!is_waiting(*pod)) plan_.release(*pod);
    }
    plan_.add({.notice = {{"WorkloadNameConflict",
                           fmt::format("Workload {} belongs to something else; use another name",
                                       workload.metadata.name),
                           true}},
               .lacks_input = true});
  }

  void with(const Workload& workload) {
    if (workload.metadata.deletion_timestamp || workload.status.finished()) return finalize_group(workload);
    if (auto ending = outcome()) return plan_.add(end(workload, ending->reason, ending->message));
    if (redescribe(workload)) return;
    // The Workload would be deleted with its Pod anyway. Deleting it now tells the scheduler that its quota
    // will soon be free.
    if (group_.empty() && all_deleted_ && !workload.status.evicted() && has_in_use_finalizer(workload) &&
        plan_.any_running(pods_))
      return plan_.add({Delete<Workload>{workload}});
    std::map<std::string, Pods> roles;
    for (const auto& pod : pods_) roles[role_in(workload, *pod)].push_back(pod);
    bool anyone_left = false;
    for (const auto& [role, pods] : roles) anyone_left |= prune_role(named(workload.spec.pod_sets, role), pods);
    if (!anyone_left && !plan_.any_running(pods_)) return plan_.add(retire_orphan(workload));
    follow(workload);
    for (auto& [role, pods] : roles) hold_back_larger(pods, named(workload.spec.pod_sets, role));
    // `PodsMissing` must be reported before `Stopped`. Otherwise an evicted group could be admitted again
    // before its Pods are replaced.
    report_missing(workload, roles);
    const bool may_run = plan_.may_run(workload, pods_);
    outline_.ready = true;
    for (const auto& pod_set : workload.spec.pod_sets) {
      const auto pods = value_of(roles, pod_set.name);
      const auto done = count_done(pods);
      outline_.pod_sets.push_back({pod_set.name});
      outline_.reclaimable.push_back({pod_set.name, done});
      outline_.ready = outline_.ready && count_ready(pods) + done >= pod_set.count;
      if (may_run) plan_.start(workload, pod_set, pods, done);
    }
    if (!workload.status.evicted()) plan_.add(report_progress(workload, outline_, context_));
    // Kueue knows the Pods of a group by their role hash, which no edit changes.
    if (may_run && group_.empty() && is_managed(*first_) && !awaits_admission(*first_) &&
        !costs_more(*first_, workload.spec.pod_sets.front().template_.spec, context_))
      plan_.add({follow_containers(workload, first_->spec)});
  }

 private:
  std::string role_of(const Pod& pod) const {
    return group_.empty() ? main_pod_set : value_of(pod.metadata.annotations, names::role_annotation);
  }
  std::string role_in(const Workload& workload, const Pod& pod) const {
    return group_.empty() ? workload.spec.pod_sets.front().name : role_of(pod);
  }

  /// Stops, or leaves gated, the Pods that request more than their pod set. A matching role hash does not prove
  /// that quota covers a Pod: its author can set that annotation, and the Pod can be resized.
  void hold_back_larger(Pods& pods, const PodSet* pod_set) {
    if (!pod_set) return (void)plan_.stop(pods, "NoMatchingWorkload", "It is like none of its group");
    std::erase_if(pods, [&](const Ref<Pod>& pod) {
      if (!costs_more(*pod, pod_set->template_.spec, context_)) return false;
      const auto why = fmt::format("Pod {} asks for more than pod set {}", pod->metadata.name, pod_set->name);
      plan_.stop({pod}, "NoMatchingWorkload", why);
      if (is_waiting(*pod)) plan_.warn("ErrWorkloadCompose", why + ", and stays gated");
      return is_waiting(*pod);
    });
  }

  void report_missing(const Workload& workload, const std::map<std::string, Pods>& roles) {
    if (group_.empty()) return;
    const auto lacks_pods = [&](const PodSet& pod_set) {
      const auto pods = value_of(roles, pod_set.name);
      auto needed = std::min({workload.pods_needed(pod_set), pod_set.count - count_done(pods),
                              pod_set.min_count.value_or(pod_set.count)});
      // With fast admission the first Pod asks for them all.
      if (says(*first_, names::fast_admission_annotation)) needed = std::min(needed, 1);
      return std::ranges::count_if(pods, [](const auto& pod) { return !is_deleted(pod) && !pod->ended(); }) <
             needed;
    };
    const bool missing = std::ranges::any_of(workload.spec.pod_sets, lacks_pods);
    if (missing != holds(workload.status.conditions, names::waiting_for_replacement_pods))
      plan_.add({.reports = {PodsMissing{Basis::of(workload), missing}}});
  }

  /// Kubernetes lets a gated Pod change its requests and node constraints. Copies such a change of a single Pod
  /// to its pending Workload, and returns true if there was one.
  bool redescribe(const Workload& workload) {
    if (!group_.empty() || !is_waiting(*first_) || workload.status.reserved() ||
        !prebuilt_workload_name(first_->metadata).empty())
      return false;
    const auto needs = [](const PodSpec& pod) {
      return std::tuple(pod_requests(pod), pod.node_selector, pod.affinity, pod.tolerations);
    };
    auto pod_set = workload.spec.pod_sets.front();
    if (needs(pod_set.template_.spec) == needs(first_->spec)) return false;
    pod_set.template_ = with_unique_keys(pod_set_of(*first_, {}).template_);
    const auto& spec = workload.spec;
    plan_.add({Patch{workload,
                     SetPodSets{spec.queue_name, {std::move(pod_set)}, spec.maximum_execution_time_seconds}}});
    return true;
  }

  static bool is_done(const Pod& pod) {
    return pod.status.phase == "Succeeded" && !was_stopped(pod) && !says(pod, names::serving_annotation);
  }
  static std::int32_t count_done(const Pods& pods) {
    return static_cast<std::int32_t>(
        std::ranges::count_if(pods, [](const auto& pod) { return is_done(*pod); }));
  }

  std::optional<ConditionState> outcome() const {
    if (group_.empty()) {
      // The phase of a Pod that an eviction has deleted says only how it took the signal.
      if (!first_->ended() || (was_stopped(*first_) && is_deleted(first_))) return std::nullopt;
      return ConditionState{true, first_->status.phase, first_->status.message};
    }
    const auto done = count_done(pods_);
    const auto size = group_size(first_->metadata).value_or(1);
    const bool given_up =
        std::ranges::any_of(pods_, [](const auto& pod) { return !is_retriable(pod->metadata); }) &&
        std::ranges::none_of(
            pods_, [&](const auto& pod) { return is_waiting(*pod) || is_running(*pod, context_.now); });
    if (done < size && !given_up) return std::nullopt;
    return ConditionState{true, done < size ? "Failed" : "Succeeded",
                          fmt::format("Pods succeeded: {}/{}.", done, size)};
  }

  /// Builds the pod sets and `copied` from the oldest Pods of `waiting`, and drops the excess Pods from that
  /// list. Returns the reason if it cannot.
  std::optional<std::string> compose(Pods& waiting, TemplateMetadata& copied) {
    const auto& first = waiting.front()->metadata;
    const auto size = static_cast<std::size_t>(group_.empty() ? 1 : group_size(first).value_or(1));
    for (const auto& pod : waiting) {
      if (queue_name(pod->metadata) != queue_name(first) || group_size(pod->metadata) != group_size(first))
        return fmt::format("Pods {} and {} differ in their queue or their group's size", first.name,
                           pod->metadata.name);
    }
    const bool fast = says(*waiting.front(), names::fast_admission_annotation);
    if (waiting.size() < size && !fast)
      return fmt::format("'{}' group has fewer runnable pods than expected", group_);
    waiting.resize(std::min(waiting.size(), size));
    if (auto clash = collect_copied_metadata(waiting, context_.configuration, copied)) return clash;
    if (fast) waiting.resize(1);
    std::map<std::string, PodSet> roles;
    for (const auto& pod : waiting) {
      const auto role = role_of(*pod);
      if (!roles.contains(role)) roles[role] = pod_set_of(*pod, role);
      roles[role].count += fast ? static_cast<std::int32_t>(size) : 1;
    }
    if (roles.size() > most_pod_sets)
      return fmt::format("A group can have at most {} shapes of Pod", most_pod_sets);
    for (auto& [role, pod_set] : roles) outline_.pod_sets.push_back(std::move(pod_set));
    return std::nullopt;
  }

  static SetOwners owners_edit(const Pods& pods) {
    SetOwners fields;
    for (const auto& pod : pods) fields.owners.push_back(reference_to(*pod));
    return fields;
  }

  void follow(const Workload& workload) {
    const auto owners = owners_of(workload);
    const auto is_new = [&](const auto& pod) {
      return is_waiting(*pod) && !owners.contains(pod->metadata.uid);
    };
    if (!group_.empty() && std::ranges::any_of(pods_, is_new)) plan_.add({Patch{workload, owners_edit(pods_)}});
    if (!is_managed(*first_)) return;
    if (auto edit = follow_class_and_gates(workload, outline_, context_.inputs)) plan_.add({std::move(edit)});
    const auto& spec = workload.spec;
    if (const auto queue = queue_name(first_->metadata); queue != spec.queue_name &&
                                                         !workload.status.reserved() &&
                                                         prebuilt_workload_name(first_->metadata).empty())
      plan_.add({Patch{workload, SetPodSets{queue, spec.pod_sets, spec.maximum_execution_time_seconds}}});
  }

  /// Deletes a role's excess Pods, and removes the finalizer from Pods that the group no longer needs to track.
  /// Returns false if all the Pods are deleted and none waits for a replacement.
  bool prune_role(const PodSet* pod_set, const Pods& pods) {
    auto vacancies = (pod_set ? pod_set->count : 0) - count_done(pods);
    for (const auto& pod : pods) {
      if (!is_deleted(pod) && is_running(*pod, context_.now)) --vacancies;
    }
    for (const auto& pod : pods) {
      if (!is_waiting(*pod) || vacancies-- > 0) continue;
      if (pod_set) {
        plan_.remove(*pod, {"ExcessPodDeleted", "Excess pod deleted"});
      } else {
        plan_.warn("ErrWorkloadCompose",
                   fmt::format("Pod {} is like none of its group, and stays gated", pod->metadata.name));
      }
    }
    bool anyone_left = false;
    for (const auto& pod : pods) {
      const auto until = pod->metadata.deletion_timestamp.value_or(Time{}) + replacement_grace;
      const bool keeps_place = !group_.empty() && was_stopped(*pod) && vacancies > 0 && context_.now < until;
      const bool tells_outcome = !all_deleted_ && (is_done(*pod) || !is_retriable(pod->metadata));
      if (keeps_place) plan_.add({.reconcile_at = until});
      if ((is_deleted(pod) || pod->ended()) && !keeps_place && !tells_outcome) plan_.release(*pod);
      anyone_left = anyone_left || keeps_place || !is_deleted(pod);
    }
    return anyone_left;
  }

  /// Cleans up after a finished or deleted Workload. Gated Pods that are not among its owners came too late to
  /// join it, and wait for a new Workload.
  void finalize_group(const Workload& workload) {
    const bool deleted = workload.metadata.deletion_timestamp.has_value();
    const auto owners = owners_of(workload);
    const auto* ending = if_true(workload.status.conditions, names::finished);
    const bool cannot_start = deleted || ending->reason == "FailedToStart";
    const std::string why = deleted ? "Its Workload is deleted" : "Its Workload has finished";
    bool over = plan_.stop(pods_, deleted ? "WorkloadDeleted" : "WorkloadFinished", why);
    bool has_newcomers = false;
    for (const auto& pod : pods_) {
      if (is_waiting(*pod) && !owners.contains(pod->metadata.uid)) {
        has_newcomers = true;
        continue;
      }
      if (cannot_start && is_waiting(*pod)) {
        plan_.remove(*pod, {"Stopped", why});
        over = false;
      }
      plan_.release(*pod);
    }
    if (!over) return;
    plan_.add(has_newcomers && !deleted ? JobStep{Delete<Workload>{workload}} : remove_finalizer(workload));
  }

  std::string group_;
  const Pods& pods_;
  const JobContext& context_;
  PodPlan& plan_;
  bool all_deleted_ = std::ranges::all_of(pods_, is_deleted);
  /// The Pod whose labels and annotations count for the whole group: the oldest live one, if any.
  Ref<Pod> first_;
  JobOutline outline_;
};

/// Drops the Pods that ended under an earlier Workload of the group.
Pods of_this_run(Pods pods, const Workload& workload) {
  const auto owners = owners_of(workload);
  const auto is_earlier = [&](const Ref<Pod>& pod) {
    return pod->ended() && !owners.contains(pod->metadata.uid) &&
           !contains(pod->metadata.finalizers, names::managed);
  };
  std::erase_if(pods, is_earlier);
  return pods;
}

/// True for a group's prebuilt Workload that no Pod owns yet.
bool awaits_its_pods(const Workload& workload) {
  return workload.metadata.owner_references.empty() && !workload.metadata.deletion_timestamp &&
         !workload.status.finished();
}

/// A single Pod can come to own several Workloads. Returns the one under which it was ungated, or else the
/// first that holds quota, and deletes the others.
const Workload* without_spares(const std::vector<const Workload*>& owned, const Pods& pods, PodPlan& plan) {
  if (owned.empty()) return nullptr;
  const auto* own = std::ranges::max(owned, {}, [&](const Workload* each) {
    return std::pair(
        each->metadata.name == value_of(pods.front()->metadata.annotations, names::workload_annotation),
        each->status.reserved());
  });
  for (const auto* spare : owned) {
    if (spare != own)
      plan.add(spare->metadata.deletion_timestamp ? remove_finalizer(*spare)
                                                  : JobStep{Delete<Workload>{*spare}});
  }
  return own;
}

}  // namespace

PodSet pod_set_of(const Pod& pod, std::string name) {
  PodSet pod_set{std::move(name),
                 0,
                 std::nullopt,
                 {.spec = pod.spec, .verbatim = pod.verbatim},
                 topology_request(pod.metadata.annotations, {.pod_index_label = names::group_index_label})};
  for (const auto* gate : {names::admission_gate, names::topology_gate})
    std::erase(pod_set.template_.spec.scheduling_gates, Gate{gate});
  return pod_set;
}

std::vector<JobStep> next_group_steps(const std::string& group, const Pods& pods, const Workloads& workloads,
                                      const JobContext& context) {
  PodPlan plan(context);
  std::vector<const Workload*> owned;
  const Workload* claimed = nullptr;
  for (const auto& workload : workloads) {
    const auto job_key = job_key_of(*workload);
    const bool is_ours = job_key && job_key->type == (group.empty() ? pod_type : pod_group_type) &&
                         (pods.empty() || !group.empty() || job_key->key == pods.front()->metadata.key());
    if (!is_ours) {
      claimed = workload.get();
    } else if (!pods.empty() &&
               (!group.empty() || workload->metadata.controller()->uid == pods.front()->metadata.uid)) {
      owned.push_back(workload.get());
    } else if (!awaits_its_pods(*workload)) {
      plan.add(retire_orphan(*workload));
    }
  }
  const auto* own = without_spares(owned, pods, plan);
  const auto members = own ? of_this_run(pods, *own) : pods;
  if (own && members.empty()) plan.add(retire_orphan(*own));
  if (members.empty()) return std::move(plan).steps();
  GroupRules rules(group, members, context, plan);
  if (own) {
    rules.with(*own);
  } else {
    claimed ? rules.handle_name_conflict(*claimed) : rules.without_workload();
  }
  return std::move(plan).steps();
}

}  // namespace oncue
