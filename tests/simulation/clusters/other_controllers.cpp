#include "tests/simulation/clusters/other_controllers.hpp"

#include "core/common/lookup.hpp"
#include "core/model/all_kinds.hpp"
#include "core/schema/codec.hpp"
#include "testing/objects.hpp"

namespace oncue::test {

void OtherControllers::observe(const Member& cluster, const Ref<Stored>& stored, Submission& submission) {
  const Change change{stored->object};
  const bool on_manager = &cluster == &fleet_.manager();
  if (const auto workload = change.as<Workload>(); workload && on_manager && workload->status.reserved()) {
    approve(*workload, submission);
    const auto& name = workload->metadata.name;
    if (fleet_.settings().dispatcher_name == outside_dispatcher)
      once_after("nominate " + name, Seconds(workload->status.nominated_cluster_names.empty() ? 2 : 20),
                 [this, name] { nominate(name); });
  }
  if (const auto job = change.as<Job>(); job && job->status.ending()) expire(cluster, *stored);
  if (const auto pod = change.as<Pod>(); pod && !on_manager) run(cluster, *pod, submission);
}

void OtherControllers::once_after(const std::string& name, Duration longest, std::function<void()> work) {
  if (!planned_.insert(name).second) return;
  timeline_.after(Duration(dice_.below(longest.count())), [this, name, work = std::move(work)] {
    planned_.erase(name);
    work();
  });
}

/// It does not check whether its answer is still wanted.
void OtherControllers::approve(const Workload& workload, Submission& submission) {
  const auto* check = named(workload.status.admission_checks, late_check);
  if (!check || check->state != CheckState::Pending) return;
  once_after("approve " + workload.metadata.name, Seconds(8),
             [this, &submission, name = workload.metadata.name] {
               const bool refuses = dice_.chance(0.15);
               submission.is_disturbed = submission.is_disturbed || refuses;
               const Json verdict{{"name", late_check},
                                  {"state", refuses ? "Retry" : "Ready"},
                                  {"lastTransitionTime", format_time(timeline_.now())}};
               timeline_.note(fmt::format("the second check says {} of {}", text_of(verdict["state"]), name));
               fleet_.manager().client.apply(
                   document("Workload", name, {{"status", {{"admissionChecks", Json::array({verdict})}}}}),
                   "/status?fieldManager=approval&force=true");
             });
}

/// It names one worker, then another, then all. It does not wait for the second check.
void OtherControllers::nominate(const std::string& name) {
  const auto workload = fleet_.manager().get<Workload>(name);
  if (!workload) return;
  const auto& status = workload->status;
  if (!status.reserved() || status.evicted() || status.finished() || !status.cluster_name.empty() ||
      status.nominated_cluster_names.size() == fleet_.workers.size())
    return;
  std::vector nominated{fleet_.any_worker().name};
  if (nominated == status.nominated_cluster_names || dice_.chance(0.4))
    nominated = {"worker1", "worker2", "worker3"};
  fleet_.patch(fleet_.manager(), "Workload", name,
               {{"metadata", {{"resourceVersion", version_text(workload->metadata.resource_version)}}},
                {"status", {{"nominatedClusterNames", nominated}}}},
               "/status");
}

void OtherControllers::expire(const Member& cluster, const Stored& job) {
  const auto seconds = at_path(job.document(), "spec.ttlSecondsAfterFinished");
  if (seconds.is_null()) return;
  timeline_.after(Seconds(seconds.get<int>()), [this, &cluster, metadata = job.metadata()] {
    timeline_.note(fmt::format("on {}, the TTL of {} is over", cluster.name, metadata.name));
    fleet_.count("DeletedAfterTtl");
    cluster.client.call(
        {"DELETE", Client::path("Job", metadata.name),
         to_text({{"propagationPolicy", "Background"}, {"preconditions", {{"uid", metadata.uid}}}})});
  });
}

void OtherControllers::run(const Member& worker, const Pod& pod, const Submission& submission) {
  const auto& metadata = pod.metadata;
  const auto edit = [&worker, name = metadata.name](const Json& patch, const char* suffix = "") {
    worker.client.call({"PATCH", Client::path("Pod", name) + suffix, to_text(patch),
                        "application/strategic-merge-patch+json"});
  };
  if (metadata.deletion_timestamp && contains(metadata.finalizers, kubelet_finalizer)) {
    once_after("stop " + metadata.uid, Seconds(5), [edit, uid = metadata.uid] {
      edit({{"metadata", {{"uid", uid}, {"$deleteFromPrimitiveList/finalizers", {kubelet_finalizer}}}}});
    });
  }
  if (!pod.spec.scheduling_gates.empty() || !started_.insert(metadata.uid).second) return;
  if (submission.has_slow_pods)
    edit({{"metadata", {{"uid", metadata.uid}, {"finalizers", {kubelet_finalizer}}}}});
  if (submission.kind != "Pod" || dice_.chance(0.5)) return;
  fleet_.count("PodUnschedulable");
  const Json condition{{"type", "PodScheduled"},
                       {"status", "False"},
                       {"reason", "Unschedulable"},
                       {"lastTransitionTime", format_time(timeline_.now())}};
  edit({{"status", {{"conditions", Json::array({condition})}}}}, "/status");
}

HttpResponse estimate_of(const Member& worker, const HttpRequest& question, const Submissions& submissions,
                         Time now) {
  const auto asked =
      Change{decode_text(Workload::kind, to_text(parse_json(question.body).at("items").at(0)))}.as<Workload>();
  Json item{{"state", "pending"}, {"why", "its queue is full"}};
  if (submissions.at(submission_id(*asked)).fits(*asked, worker)) {
    item["outlook"] = "starts";
  } else if (worker.cores % 2 == 0) {
    item["start"]["time"] = format_time(now + std::chrono::minutes(worker.cores));
  }
  return {.body = to_text({{"time", format_time(now)}, {"items", Json::array({item})}})};
}

}  // namespace oncue::test
