#include "tests/simulation/clusters/rest_auditor.hpp"

#include "core/common/lookup.hpp"
#include "core/model/all_kinds.hpp"
#include "core/schema/paths.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

class RestAuditor {
 public:
  explicit RestAuditor(Fleet& fleet) : fleet_(fleet), manager_(fleet.manager()) {}

  void check_workers() const {
    for (const auto* worker : fleet_.workers) {
      if (const auto cluster = manager_.get<MultiKueueCluster>(worker->name))
        require(holds(cluster->status.conditions, names::active) == is_usable(*worker), cluster->metadata,
                "its condition Active is wrong");
    }
    const auto check = manager_.get<AdmissionCheck>(multikueue_check);
    const auto is_on_offer = [&](const Member* each) {
      return is_usable(*each) && contains(fleet_.listed, each->name);
    };
    require(holds(check->status.conditions, names::active) == std::ranges::any_of(fleet_.workers, is_on_offer),
            check->metadata, "its condition Active is wrong");
  }

  void check(const Submission& submission) const {
    const auto originals = submission.workloads_on(manager_);
    for (const auto* worker : fleet_.workers) {
      if (!worker->is_lost) check_leftovers(submission, originals, *worker);
    }
    if (submission.is_withdrawn) return;
    if (originals.empty() && submission.kind != "StatefulSet")
      submission.require(submission.has_ended_on(manager_),
                         "it has no Workload, and its last status has not arrived");
    for (const auto& original : originals) check_original(submission, *original);
  }

 private:
  bool is_usable(const Member& worker) const {
    const auto cluster = manager_.get<MultiKueueCluster>(worker.name);
    return cluster && !cluster->is_declared_gone() && !worker.is_lost;
  }

  /// A slice that replaces another belongs on that one's worker.
  const Member* worker_of(const Submission& submission) const {
    for (const auto& original : submission.workloads_on(manager_)) {
      const auto worker = std::ranges::find(fleet_.workers, original->status.cluster_name, &Member::name);
      if (worker != fleet_.workers.end()) return *worker;
    }
    return nullptr;
  }

  void check_leftovers(const Submission& submission, const std::vector<Ref<Workload>>& originals,
                       const Member& worker) const {
    const auto* chosen = worker_of(submission);
    for (const auto& part : submission.on(worker)) {
      const auto& name = part.stored->metadata().name;
      // A replaced slice stays as long as its job.
      if (submission.is_elastic && chosen == &worker && part.workload() && part.workload()->status.finished())
        continue;
      const auto is_its_original = [&](const Ref<Workload>& each) {
        return each->metadata.name == name && each->status.reserved() &&
               (chosen ? chosen == &worker : contains(each->status.nominated_cluster_names, worker.name));
      };
      submission.require(is_usable(worker) && (part.workload() ? std::ranges::any_of(originals, is_its_original)
                                                               : chosen == &worker),
                         fmt::format("{} {} is left over on {}", part.stored->kind->name, name, worker.name));
    }
  }

  void check_original(const Submission& submission, const Workload& original) const {
    const auto& status = original.status;
    const auto* worker = worker_of(submission);
    if (worker && !is_usable(*worker)) {
      const auto cluster = manager_.get<MultiKueueCluster>(worker->name);
      fleet_.count("KeptByLostWorker");
      return submission.require(
          cluster && !cluster->is_declared_gone() && !fleet_.settings().worker_lost_timeout,
          "it still belongs to " + worker->name);
    }
    if (!status.reserved()) {
      const bool is_open =
          holds(manager_.get<AdmissionCheck>(multikueue_check)->status.conditions, names::active);
      submission.require(status.cluster_name.empty(), "it has a worker, but no quota");
      if (status.requeue_state.requeue_at && !submission.spoilt_workers.empty()) return;
      // Free quota is kept for a preemptor whose victims are on a lost worker.
      if (std::ranges::any_of(manager_.all<Workload>(), [](const Ref<Workload>& each) {
            return each->status.reserved() && each->status.evicted() && !each->status.finished();
          }))
        return;
      return submission.require(!original.spec.active || !is_open || !submission.fits(original, manager_),
                                "it fits on the manager, but is pending");
    }
    submission.require(original.spec.active && !status.evicted(), "its eviction does not end");
    if (status.admitted()) return check_running(submission, original, *worker);
    for (const auto* each : fleet_.workers) {
      if (worker ? each == worker : is_usable(*each) && contains(fleet_.listed, each->name))
        check_waiting(submission, original, *each);
    }
  }

  void check_waiting(const Submission& submission, const Workload& original, const Member& worker) const {
    if (submission.spoilt_workers.contains(worker.name)) return;
    submission.require(!submission.fits(original, worker), "it fits on " + worker.name + ", but waits");
    if (fleet_.settings().dispatcher_name != names::earliest_start_dispatcher)
      submission.require(worker.get<Workload>(original.metadata.name) != nullptr,
                         "it is not offered to " + worker.name);
  }

  void check_running(const Submission& submission, const Workload& original, const Member& worker) const {
    const auto copy = worker.get<Workload>(original.metadata.name);
    submission.require(copy && copy->status.admitted() && !copy->status.evicted() && !copy->status.finished() &&
                           submission.runs_on(worker),
                       "it is admitted, but does not run on " + worker.name);
    submission.require(copy->spec.priority == original.spec.priority, "its copy has another priority");
    submission.require(cores_of(*copy) == cores_of(original), "its copy has another size");
    submission.require(
        holds(original.status.conditions, names::fenced) == fleet_.settings().worker_lost_timeout.has_value(),
        "its condition Fenced is wrong");
    if (submission.kind == "JobSet") {
      return submission.require(member(manager_.stored("JobSet", submission.name), "status") ==
                                    member(worker.stored("JobSet", submission.name), "status"),
                                "its status has not arrived");
    }
    const auto pods = std::ranges::count_if(submission.on(worker), [](const Part& each) {
      return each.runs && each.stored->kind->name == Pod::kind;
    });
    submission.require(pods == original.spec.pod_sets.front().count,
                       fmt::format("{} of its Pods run on {}", pods, worker.name));
    if (submission.kind == "Job")
      submission.require(manager_.get<Job>(submission.name)->status.ready == pods,
                         "its status has not arrived");
    if (submission.kind != "Pod") return;
    for (const auto& manifest : submission.manifests)
      submission.require(manager_.get<Pod>(key_in(manifest).name)->status.phase == "Running",
                         "its status has not arrived");
  }

  Fleet& fleet_;
  const Member& manager_;
};

}  // namespace

void check_at_rest(Fleet& fleet, const Submissions& submissions) {
  const RestAuditor auditor(fleet);
  auditor.check_workers();
  for (const auto& [id, submission] : submissions) auditor.check(submission);
}

}  // namespace oncue::test
