#include "tests/simulation/clusters/fleet_users.hpp"

#include "core/common/lookup.hpp"
#include "core/schema/paths.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

constexpr int largest_elastic_job = 4;

Json template_of(const std::string& id, std::int64_t cores) {
  auto pod = pod_template(fmt::format("{{cpu: {}}}", cores));
  pod["metadata"]["labels"][submission_label] = id;
  pod["spec"]["containers"][0]["image"] = id;
  pod["spec"]["terminationGracePeriodSeconds"] = simulated_grace_period.count();
  return pod;
}

Json manifest_of(const Submission& submission, const char* api_version, const char* queue) {
  return {{"apiVersion", api_version},
          {"kind", submission.kind},
          {"metadata",
           {{"name", submission.name},
            {"labels", {{submission_label, submission.id}, {names::queue_label, queue}}}}}};
}

const char* api_version_of(const std::string& kind) {
  return std::map<std::string, const char*>{
      {"Job", "batch/v1"}, {"JobSet", "jobset.x-k8s.io/v1alpha2"}, {"StatefulSet", "apps/v1"}, {"Pod", "v1"}}
      .at(kind);
}

const char* draw_priority(Dice& dice) { return dice.chance(0.35) ? "high" : "low"; }

Json with_priority(const char* name) {
  return {{"metadata", {{"labels", {{names::priority_class_label, name}}}}}};
}

}  // namespace

void FleetUsers::act() {
  const auto draw = dice_.below(100);
  if (draw < 40 || submissions_.empty()) return submit();
  auto& submission = *pick(false);
  if (draw < 54) return resize();
  if (draw < 68) return act_on_manager(submission);
  if (draw < 80) return act_on_worker(submission);
  if (draw < 88) return create_local_job(fleet_.any_worker(), fmt::format("local{}", ++local_jobs_));
  if (draw < 96) return take_name(submission);
  delete_foreign_object();
}

Submission* FleetUsers::pick(bool only_elastic) {
  std::vector<Submission*> all;
  std::vector<Submission*> running;
  for (auto& entry : submissions_) {
    auto* each = &entry.second;
    if (only_elastic && (!each->is_elastic || each->is_withdrawn)) continue;
    all.push_back(each);
    if (std::ranges::any_of(fleet_.workers, [&](const Member* worker) { return each->runs_on(*worker); }))
      running.push_back(each);
  }
  if (all.empty()) return nullptr;
  return any_of(!running.empty() && dice_.chance(0.7) ? running : all, dice_);
}

Submission& FleetUsers::add_submission(const std::string& kind, const std::string& name) {
  const auto id = fmt::format("id{}", submissions_.size() + 1);
  return submissions_[id] = {id, kind, name.empty() ? "job" + id.substr(2) : name};
}

const Submission& FleetUsers::submit_to_spare_queue() {
  auto& submission = add_submission("Job", "");
  auto& job = submission.manifests.emplace_back(manifest_of(submission, "batch/v1", "spare"));
  job["spec"]["template"] = template_of(submission.id, 1);
  fleet_.expect(fleet_.create(fleet_.manager(), job));
  return submission;
}

void FleetUsers::submit() {
  constexpr std::array kinds{"Job", "Job", "Job", "Job", "Job", "JobSet", "Pod", "Pod", "StatefulSet"};
  auto& submission = add_submission(any_of(kinds, dice_), "");
  draw_manifests(submission);
  for (const auto& manifest : submission.manifests) fleet_.expect(fleet_.create(fleet_.manager(), manifest));
  if (dice_.chance(0.1)) take_name(submission);
}

void FleetUsers::draw_manifests(Submission& submission) {
  const auto& kind = submission.kind;
  auto object = manifest_of(submission, api_version_of(kind), "main");
  object.merge_patch(with_priority(draw_priority(dice_)));
  auto& annotations = object["metadata"]["annotations"];
  annotations[names::stop_time_annotation] = any_of(std::array{"0s", "300ms", "4s"}, dice_);
  if (kind != "StatefulSet" && dice_.chance(0.5))
    annotations[names::run_time_annotation] = fmt::format("{}s", 1 + dice_.below(50));
  submission.has_slow_pods = dice_.chance(0.3);
  const auto pods = 1 + dice_.below(3);
  auto pod = template_of(submission.id, dice_.chance(0.8) ? 1 : 2);
  auto& spec = object["spec"];
  if (kind == "Job") {
    submission.is_elastic = dice_.chance(0.45);
    if (submission.is_elastic) annotations[names::elastic_annotation] = "true";
    spec = {{"parallelism", pods}, {"completions", largest_elastic_job}, {"template", pod}};
    if (dice_.chance(0.4)) spec["ttlSecondsAfterFinished"] = dice_.below(3);
  } else if (kind == "JobSet") {
    spec["replicatedJobs"].push_back(
        {{"name", "all"}, {"replicas", pods}, {"template", {{"spec", {{"template", pod}}}}}});
  } else if (kind == "StatefulSet") {
    pod["spec"].erase("restartPolicy");
    spec = {{"replicas", pods},
            {"podManagementPolicy", "Parallel"},
            {"selector", {{"matchLabels", pod["metadata"]["labels"]}}},
            {"template", pod}};
  } else {
    spec = pod["spec"];
  }
  if (kind != "Pod" || pods == 1) return submission.manifests.push_back(object);
  annotations[names::group_size_annotation] = std::to_string(pods);
  object["metadata"]["labels"][names::pod_group] = submission.name;
  for (int index = 0; index < pods; ++index)
    submission.manifests.emplace_back(object)["metadata"]["name"] =
        fmt::format("{}-{}", submission.name, index);
}

void FleetUsers::resize() {
  const auto* submission = pick(true);
  if (!submission) return;
  const auto& name = submission->name;
  do {
    fleet_.patch(fleet_.manager(), "Job", name,
                 {{"spec", {{"parallelism", dice_.below(largest_elastic_job + 1)}}}});
  } while (dice_.chance(0.3));
}

void FleetUsers::withdraw(Submission& submission) {
  submission.is_deleted_by_user = submission.is_withdrawn = submission.is_disturbed = true;
  for (const auto& manifest : submission.manifests)
    fleet_.remove(fleet_.manager(), submission.kind, key_in(manifest).name);
  if (submission.kind != "Job" || dice_.chance(0.5)) return;
  fleet_.count("NameUsedAgain");
  auto& successor = add_submission(submission.kind, submission.name);
  successor.spoilt_workers = submission.spoilt_workers;
  draw_manifests(successor);
  fleet_.expect(fleet_.create(fleet_.manager(), successor.manifests.front()));
}

void FleetUsers::act_on_manager(Submission& submission) {
  const auto& manager = fleet_.manager();
  const auto workloads = submission.workloads_on(manager);
  if (submission.is_withdrawn || workloads.empty()) return;
  const auto& name = any_of(workloads, dice_)->metadata.name;
  const auto draw = dice_.below(10);
  if (draw < 3) return withdraw(submission);
  if (draw < 5 && submission.kind == "Job")
    return fleet_.patch(manager, "Job", submission.name, with_priority(draw_priority(dice_)));
  submission.is_disturbed = true;
  if (draw == 5) {
    // Pods are deleted with their Workload.
    submission.is_deleted_by_user = submission.kind == "Pod";
    return fleet_.remove(manager, "Workload", name);
  }
  if (draw == 6 && submission.kind == "Job")
    return fleet_.patch(manager, "Job", submission.name, {{"spec", {{"parallelism", 1 + dice_.below(3)}}}});
  if (draw == 6 && submission.kind == "StatefulSet")
    return fleet_.patch(manager, "StatefulSet", submission.name, {{"spec", {{"replicas", 0}}}});
  fleet_.patch(manager, "Workload", name, {{"spec", {{"active", false}}}});
  if (dice_.chance(0.8)) {
    timeline_.after(Duration(dice_.below(8000)), [this, name] {
      fleet_.patch(fleet_.manager(), "Workload", name, {{"spec", {{"active", true}}}});
    });
  }
}

void FleetUsers::act_on_worker(Submission& submission) {
  const auto running =
      std::ranges::find_if(fleet_.workers, [&](const Member* each) { return submission.runs_on(*each); });
  const auto& worker = running == fleet_.workers.end() ? fleet_.any_worker() : **running;
  const auto copies = submission.workloads_on(worker);
  if (copies.empty()) return;
  const auto& name = any_of(copies, dice_)->metadata.name;
  submission.is_disturbed = true;
  const auto draw = dice_.below(7);
  if (draw < 2) return fleet_.patch(worker, "Workload", name, {{"spec", {{"active", false}}}});
  submission.is_tampered_with = true;
  submission.spoilt_workers.insert(worker.name);
  if (draw == 2) return fleet_.remove(worker, "Workload", name);
  const auto object = key_in(any_of(submission.manifests, dice_)).name;
  const auto found = worker.find(submission.kind, object);
  if (!found || submissions_.owner_of(*found) != &submission) return;
  if (draw == 3 || submission.kind != "Job" || submission.is_elastic)
    return fleet_.remove(worker, submission.kind, object);
  fleet_.patch(worker, "Job", object, {{"spec", {{"parallelism", largest_elastic_job}}}});
}

void FleetUsers::create_local_job(const Member& worker, const std::string& name) {
  auto job = document("Job", name, cpu_job("main", 1 + static_cast<int>(dice_.below(3))));
  job.merge_patch(with_priority(dice_.chance(0.7) ? "high" : "low"));
  job["metadata"]["labels"][foreign_label] = "true";
  if (dice_.chance(0.3)) job["metadata"]["labels"][names::origin_label] = "other";
  if (dice_.chance(0.7))
    job["metadata"]["annotations"][names::run_time_annotation] = fmt::format("{}s", 1 + dice_.below(40));
  fleet_.create(worker, job);
}

void FleetUsers::take_name(Submission& submission) {
  const auto& worker = fleet_.any_worker();
  for (auto& [id, each] : submissions_) {
    if (each.name == submission.name) each.spoilt_workers.insert(worker.name);
  }
  const auto workloads = submission.workloads_on(fleet_.manager());
  if (workloads.empty() || (submission.kind == "Job" && dice_.chance(0.5)))
    return create_local_job(worker, submission.name);
  auto workload = document("Workload", workloads.front()->metadata.name, cpu_workload("main", 1, 9));
  workload["metadata"]["labels"][foreign_label] = "true";
  if (dice_.chance(0.5)) workload["metadata"]["labels"][names::origin_label] = "other";
  fleet_.create(worker, workload);
}

void FleetUsers::delete_foreign_object() {
  const auto& worker = fleet_.any_worker();
  const auto kind = dice_.chance(0.5) ? Job::kind : Workload::kind;
  for (const auto& [key, stored] : worker.database->table(kind)) {
    if (!stored->metadata().labels.contains(foreign_label) || deleted.contains(stored->metadata().uid))
      continue;
    deleted.insert(stored->metadata().uid);
    return fleet_.remove(worker, kind, key.name);
  }
}

}  // namespace oncue::test
