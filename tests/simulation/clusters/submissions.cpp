#include "tests/simulation/clusters/submissions.hpp"

#include "core/common/lookup.hpp"
#include "core/model/all_kinds.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

std::string summary_of_workload(const Workload& workload) {
  const auto& status = workload.status;
  auto text =
      fmt::format("{} pods{}", workload.spec.pod_sets.front().count, workload.spec.active ? "" : " inactive");
  for (const auto& each : status.conditions) {
    if (each.status == "True") text += fmt::format(" {}({})", each.type, each.reason);
  }
  for (const auto& each : status.admission_checks)
    text += fmt::format(
        " {}={}", each.name,
        std::array{"Pending", "Ready", "Retry", "Rejected"}.at(static_cast<std::size_t>(each.state)));
  if (!status.nominated_cluster_names.empty())
    text += " nominated=" + joined(status.nominated_cluster_names, ",");
  if (!status.cluster_name.empty()) text += " cluster=" + status.cluster_name;
  if (const auto* lease = lookup(workload.metadata.annotations, names::lease_annotation))
    text += " lease=" + *lease;
  return text;
}

}  // namespace

std::vector<Part> Submission::on(const Member& cluster) const {
  std::vector<Part> all;
  if (const auto* there = lookup(objects, cluster.name)) {
    for (const auto& [subject, each] : *there) all.push_back(each);
  }
  return all;
}

bool Submission::runs_on(const Member& cluster) const { return std::ranges::any_of(on(cluster), &Part::runs); }

bool Submission::has_ended_on(const Member& cluster) const {
  return std::ranges::count_if(on(cluster), [&](const Part& each) {
           return each.has_ended && each.stored->kind->name == kind;
         }) == std::ssize(manifests);
}

std::vector<Ref<Workload>> Submission::workloads_on(const Member& cluster) const {
  std::vector<Ref<Workload>> found;
  for (const auto& each : on(cluster)) {
    if (const auto workload = each.workload(); workload && !workload->status.finished())
      found.push_back(workload);
  }
  return found;
}

bool Submission::fits(const Workload& workload, const Member& cluster) const {
  const auto own = workloads_on(cluster);
  auto needed = cores_of(workload);
  for (const auto& each : cluster.all<Workload>()) {
    if (each->spec.queue_name == workload.spec.queue_name && each->status.reserved() &&
        !each->status.finished() && !contains(own, each))
      needed += cores_of(*each);
  }
  return needed <= Quantity::thousandths(1000 * (workload.spec.queue_name == "main" ? cluster.cores : 1));
}

void Submission::require(bool holds, const std::string& otherwise) const {
  if (!holds) throw Violation(fmt::format("{} {} ({}): {}", kind, name, id, otherwise));
}

Submission* Submissions::owner_of(const Stored& stored) {
  const auto workload = Change{stored.object}.as<Workload>();
  return lookup(*this,
                workload ? submission_id(*workload) : value_of(stored.metadata().labels, submission_label));
}

std::string submission_id(const Workload& workload) {
  return workload.spec.pod_sets.front().template_.spec.containers.front().image;
}

Quantity cores_of(const Workload& workload) {
  Quantity cores;
  for (const auto& pod_set : workload.spec.pod_sets)
    cores += pod_set.template_.spec.containers.front().resources.requests.at("cpu") * pod_set.count;
  return cores;
}

Part as_part(const Ref<Stored>& stored) {
  const Change change{stored->object};
  if (const auto pod = change.as<Pod>()) {
    const bool has_stopped =
        pod->metadata.deletion_timestamp && !contains(pod->metadata.finalizers, kubelet_finalizer);
    return {stored, !pod->ended() && !has_stopped && pod->spec.scheduling_gates.empty(), pod->ended()};
  }
  if (const auto job = change.as<Job>()) {
    const bool ended = job->status.ending() != nullptr;
    return {stored, !ended && (!job->spec.suspend || job->status.active > 0), ended};
  }
  if (stored->kind->name != "JobSet") return {stored};
  const auto set = stored->document();
  const bool ended = at_path(set, "status.terminalState") == "Completed";
  const bool has_jobs = !at_path(set, "status.replicatedJobsStatus").empty();
  return {stored, !ended && (at_path(set, "spec.suspend") != true || has_jobs), ended};
}

std::string summary_of(const Stored& stored) {
  const Change change{stored.object};
  std::string text = stored.metadata().deletion_timestamp ? "terminating " : "";
  if (const auto workload = change.as<Workload>()) return text + summary_of_workload(*workload);
  if (const auto pod = change.as<Pod>())
    return text + pod->status.phase + (pod->spec.scheduling_gates.empty() ? "" : " gated");
  if (const auto job = change.as<Job>())
    return text + fmt::format("{} of {} active{}{}", job->status.active, job->spec.parallelism,
                              job->spec.suspend ? " suspended" : "", job->status.ending() ? " ended" : "");
  if (const auto cluster = change.as<MultiKueueCluster>(); cluster && !cluster->status.conditions.empty()) {
    const auto& active = cluster->status.conditions.front();
    return fmt::format("{} {} since {}", active.status, active.reason,
                       format_time(active.last_transition_time));
  }
  if (stored.kind->name != "JobSet") return text;
  const auto set = stored.document();
  return text + (at_path(set, "spec.suspend") == true ? "suspended " : "") + to_text(member(set, "status"));
}

}  // namespace oncue::test
