#include "core/jobs/set_steps.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/pod_costs.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/jobs/set_marks.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

/// Bounds the writes of one reconcile.
constexpr int most_new_workloads = 500;

struct Group {
  Ref<Workload> workload;
  Pods pods;
  bool wanted = false;
};

bool is_owned_by(const Workload& workload, const JobOutline& set) {
  const auto& owners = workload.metadata.owner_references;
  return std::ranges::find(owners, set.metadata().uid, &OwnerReference::uid) != owners.end();
}

/// Removes and returns the Workload that has the set's older name but does not name the set, if there is one.
Ref<Workload> take_out_foreign(Workloads& workloads, const JobOutline& set) {
  const JobKey own{type_of(set.api_version, set.kind()), set.metadata().key()};
  const auto at = std::ranges::find_if(workloads, [&](const auto& each) { return job_key_of(*each) != own; });
  if (at == workloads.end()) return nullptr;
  auto foreign = *at;
  workloads.erase(at);
  return foreign;
}

/// Earlier releases of Kueue took the owner off the Workload of a set that was scaled to 0.
bool can_be_adopted(const Workload& workload) {
  return workload.metadata.owner_references.empty() && !workload.metadata.deletion_timestamp &&
         !workload.status.finished();
}

/// `name` or its shortened form. An existing Workload may have been named under another setting of the feature
/// gate ShortWorkloadNames.
std::string stored_name(std::string name, const std::map<std::string, Group>& groups,
                        const Configuration& configuration) {
  auto other = shortened(name);
  if (configuration.short_workload_names) name.swap(other);
  return !groups.contains(name) && groups.contains(other) ? other : name;
}

/// For a set of one group. Earlier releases of Kueue named the Workload differently, so any that it owns will
/// do.
std::string only_group_name(const SetOutline& set, const std::map<std::string, Group>& groups,
                            const Configuration& configuration) {
  auto only = stored_name(workload_name(set), groups, configuration);
  if (groups.contains(only)) return only;
  for (const auto& [name, group] : groups) {
    if (is_owned_by(*group.workload, set)) only = name;
  }
  return only;
}

/// The set's groups, by Workload name. During a rolling update there may be more than `set->groups`.
std::map<std::string, Group> groups_of(const SetOutline* set, const Pods& pods, const Workloads& workloads,
                                       const Configuration& configuration) {
  std::map<std::string, Group> groups;
  for (const auto& workload : workloads) groups[workload->metadata.name].workload = workload;
  const auto only = set ? only_group_name(*set, groups, configuration) : "";
  const bool several = set && !set->group_label.empty();
  const auto name_of = [&](const std::string& index) {
    return several ? stored_name(workload_name(*set, "-" + index), groups, configuration) : only;
  };
  const auto within_reach = std::ssize(workloads) + most_new_workloads;
  for (std::int32_t index = 0; set && index < set->groups && index < within_reach; ++index)
    groups[name_of(std::to_string(index))].wanted = true;
  for (const auto& pod : pods) {
    const auto index = several ? value_of(pod->metadata.labels, set->group_label) : "0";
    auto name = awaits_admission(*pod) ? "" : value_of(pod->metadata.annotations, names::workload_annotation);
    if (name.empty() && set && !index.empty()) name = name_of(index);
    if (name.empty()) continue;
    groups[name].pods.push_back(pod);
    if (several && !pod->ended() && !pod->metadata.deletion_timestamp && name == name_of(index))
      groups[name].wanted = true;
  }
  return groups;
}

class SetRules {
 public:
  SetRules(const SetOutline& set, const JobContext& context, PodPlan& plan)
      : set_(set), context_(context), plan_(plan) {}

  void create(const std::string& name, const Pods& pods) {
    if (!plan_.stop(pods, "NoMatchingWorkload", "It has no Workload") || ++created_ > most_new_workloads)
      return;
    // Its manager creates them.
    if (is_copy(set_.metadata())) return plan_.add({.lacks_input = true});
    plan_.add(create_workload(set_, context_, [&](Workload& workload) {
      workload.metadata.name = name;
      workload.metadata.annotations[names::group_workload_annotation] = "true";
      auto& owner = workload.metadata.owner_references.front();
      owner.controller = owner.block_owner_deletion = std::nullopt;
    }));
  }

  /// Updates or deletes a Workload that no longer matches the set, and returns true if so. A group can shrink
  /// under a Workload that holds quota, but needs a new Workload to grow.
  bool replace_if_stale(const Workload& workload) {
    const auto& [metadata, spec, status] = workload;
    const auto covers = [&](const PodSet& recorded, const PodSet& present) {
      const auto paid = workload.pods_needed(recorded);
      return recorded.name == present.name &&
             (status.reserved() ? present.count <= paid : present.count == paid) &&
             costs_the_same(recorded.template_.spec, present.template_.spec, workload.metadata.namespace_,
                            context_);
    };
    if (spec.queue_name == queue_name(set_.metadata()) &&
        std::ranges::equal(spec.pod_sets, set_.pod_sets, covers))
      return false;
    const std::string why = "Its Workload no longer matches it";
    if (status.reserved() || status.finished() || !status.reclaimable_pods.empty()) {
      plan_.add({.edit = Delete<Workload>{workload}, .notice = {{"DeletedWorkload", why}}});
    } else {
      plan_.add({.edit = Patch{workload, description_of(set_, context_.configuration)},
                 .notice = {{"UpdatedWorkload", why}}});
    }
    return true;
  }

  void run(const Workload& workload, const Pods& pods) {
    if (auto edit = follow_class_and_gates(workload, set_, context_.inputs)) plan_.add({std::move(edit)});
    plan_.add(charge_extra_usage(workload, pods, context_));
    const bool may_run = plan_.may_run(workload, pods);
    JobOutline progress{.object = set_.object, .suspended = false, .ready = true};
    for (std::size_t index = 0; index < set_.pod_sets.size(); ++index) {
      const auto& recorded = workload.spec.pod_sets[index];
      const auto wanted = set_.pod_sets[index].count;
      Pods members;
      std::ranges::copy_if(pods, std::back_inserter(members),
                           [&](const auto& pod) { return pod_set_of(*pod) == index; });
      const auto running =
          std::ranges::count_if(members, [&](const auto& pod) { return is_running(*pod, context_.now); });
      progress.pod_sets.push_back({recorded.name});
      progress.reclaimable.push_back(
          {recorded.name, recorded.count - std::max(wanted, static_cast<std::int32_t>(running))});
      progress.ready = progress.ready && count_ready(members) >= wanted;
      if (!may_run) continue;
      mark(members, workload, recorded.name);
      plan_.start(workload, recorded, members, recorded.count - wanted,
                  value_of(set_.index_offsets, recorded.name));
    }
    // The dispatcher reports whether the Pods on a worker are ready.
    if (is_on_worker(workload)) progress.ready = holds(workload.status.conditions, names::pods_ready);
    if (!workload.status.evicted()) plan_.add(report_progress(workload, progress, context_));
  }

 private:
  /// Call it before `PodPlan::start`, so that no Pod runs without its marks.
  void mark(const Pods& pods, const Workload& workload, const std::string& pod_set) {
    for (const auto& pod : pods) {
      if (auto edit = mark_as_member(*pod, set_, workload, pod_set)) plan_.add({std::move(edit)});
    }
  }

  /// The last pod set whose index offset is at most the Pod's index.
  std::size_t pod_set_of(const Pod& pod) const {
    auto index = set_.pod_sets.size() - 1;
    for (; index > 0; --index) {
      const auto& pod_set = set_.pod_sets[index];
      const auto label = pod_set.topology_request.value_or(TopologyRequest{}).pod_index_label;
      if (parse_integer(value_of(pod.metadata.labels, label)) >= value_of(set_.index_offsets, pod_set.name))
        break;
    }
    return index;
  }

  const SetOutline& set_;
  const JobContext& context_;
  PodPlan& plan_;
  int created_ = 0;
};

/// `rules` is null for a set that is gone, or that cannot be read.
void reconcile_group(const std::string& name, const Group& group, SetRules* rules, PodPlan& plan) {
  const auto* workload = group.workload.get();
  if (!workload) {
    if (group.wanted && rules) rules->create(name, group.pods);
  } else if (workload->metadata.deletion_timestamp) {
    if (plan.stop(group.pods, "WorkloadDeleted", "Its Workload is deleted") &&
        !(rules && is_on_worker(*workload)))
      plan.add(remove_finalizer(*workload));
  } else if (!group.wanted) {
    plan.may_run(*workload, group.pods);
    if (!plan.any_running(group.pods)) plan.add({Delete<Workload>{*workload}});
  } else if (!rules) {
    plan.may_run(*workload, group.pods);
  } else if (rules->replace_if_stale(*workload)) {
    return;
  } else if (!workload->status.finished()) {
    rules->run(*workload, group.pods);
  } else if (plan.stop(group.pods, "WorkloadFinished", "Its Workload has finished")) {
    plan.add(remove_finalizer(*workload));
  }
}

}  // namespace

std::string older_workload_name(const SetOutline& set, const Configuration& configuration) {
  if (!set.group_label.empty()) return {};
  const OtherObject without_uid{{.name = set.metadata().name}, set.kind()};
  const auto name = workload_name({.api_version = set.api_version, .object = share(without_uid)});
  return configuration.short_workload_names ? shortened(name) : name;
}

std::vector<std::string> copied_workload_names(const SetOutline& set, std::int64_t most_groups) {
  std::vector<std::string> found{prebuilt_workload_name(set.metadata())};
  for (std::int32_t index = 0; index < std::min<std::int64_t>(set.groups, most_groups); ++index) {
    const auto name = workload_name(set, set.group_label.empty() ? "" : "-" + std::to_string(index));
    found.insert(found.end(), {name, shortened(name)});
  }
  return found;
}

std::optional<JobStep> adopt_for_set(const Workload& workload, const SetOutline& set) {
  if (!can_be_adopted(workload)) return std::nullopt;
  const OwnerReference owner{set.api_version, std::string(set.kind()), set.metadata().name, set.metadata().uid};
  return JobStep{Patch{workload, SetOwners{{owner}}}};
}

std::vector<JobStep> next_set_steps(const SetOutline* set, const Pods& pods, Workloads workloads,
                                    const JobContext& context) {
  PodPlan plan(context);
  for (const auto& pod : pods) plan.release(*pod);
  const auto older = set ? take_out_foreign(workloads, *set) : nullptr;
  if (set && (set->metadata().deletion_timestamp || !set->queued)) set = nullptr;
  if (set && workloads.empty() && !context.inputs.manages(set->metadata().namespace_, context.configuration))
    return {{.lacks_input = true}};
  if (auto adoption =
          set && older && workloads.empty() && set->groups > 0 ? adopt_for_set(*older, *set) : std::nullopt) {
    plan.add(std::move(*adoption));
    return std::move(plan).steps();
  }
  if (set && set->obstacle) plan.add({.notice = set->obstacle});
  std::optional<SetRules> rules;
  if (set && !set->obstacle) rules.emplace(*set, context, plan);
  for (const auto& [name, group] : groups_of(set, pods, workloads, context.configuration))
    reconcile_group(name, group, rules ? &*rules : nullptr, plan);
  return std::move(plan).steps();
}

}  // namespace oncue
