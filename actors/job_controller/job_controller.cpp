#include "actors/job_controller/job_controller.hpp"

#include <set>

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/jobs/job_step.hpp"

namespace oncue {
namespace {

class JobController {
 public:
  JobController(const JobControllerHandle& self, Environment environment, const Store<JobControllerEdit>& store,
                JobReportInbox inbox)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "job-controller",
                kinds<Job, Workload, Namespace, ResourceFlavor, WorkloadPriorityClass, PriorityClass>()),
        inbox_(std::move(inbox)) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
  }

  void on(const Written& written) {
    if (written.current) observe(*written.current);
    const auto key = agenda_.settle(written);
    const auto notice = key ? notices_.extract(*key) : decltype(notices_)::node_type{};
    if (const auto job = notice ? value_of(jobs_, *key) : nullptr)
      agenda_.announce(Job::kind, job->metadata, notice.mapped());
  }

  void on(const Wake& wake) {
    agenda_.look_at_due(wake, [this](const Key& key) { review(key); });
  }

 private:
  void observe(const Change& change) {
    if (const auto job = change.as<Job>()) {
      if (!change.deleted && value_of(jobs_, job->metadata.key()) == job) return;
      change.apply_to(jobs_);
      agenda_.touch(job->metadata.key());
    } else if (const auto workload = change.as<Workload>()) {
      observe(change, workload);
    } else if (inputs_.observe(change)) {
      for (const auto& [key, notice] : waiting_) agenda_.touch(key);
    }
  }

  void observe(const Change& change, const Ref<Workload>& workload) {
    const auto key = workload->metadata.key();
    const auto before = value_of(workloads_, key);
    if (change.deleted ? !before : before == workload) return;
    if (const auto job = before ? job_of(*before) : std::nullopt) {
      if (owned_[*job].erase(key); owned_[*job].empty()) owned_.erase(*job);
      agenda_.touch(*job);
    }
    change.apply_to(workloads_);
    if (change.deleted) return;
    if (const auto job = job_of(*workload)) {
      owned_[*job].insert(key);
      agenda_.touch(*job);
    } else if (!before) {
      // It may be the prebuilt Workload that a Job waits for.
      for_each_in(waiting_, key.namespace_, [&](const Key& job_key, const auto&) { agenda_.touch(job_key); });
    }
  }

  std::vector<Ref<Workload>> workloads_of(const Key& key, const Job* job) const {
    auto keys = value_of(owned_, key);
    if (job) keys.insert({key.namespace_, prebuilt_workload_name(*job)});
    std::vector<Ref<Workload>> found;
    for (const auto& each : keys) {
      if (auto workload = value_of(workloads_, each)) found.push_back(std::move(workload));
    }
    return found;
  }

  void review(const Key& key) {
    const auto job = value_of(jobs_, key);
    const auto now = environment_.now();
    auto step =
        next_job_step(job.get(), workloads_of(key, job.get()), inputs_, environment_.configuration, now);
    for (auto& report : step.reports) {
      std::visit([&](auto& each) { post(inbox_, std::move(each)); }, report);
      no_later_than(step.review_at, now + report_repeat_interval);
    }
    const auto known = waiting_.extract(key);
    if (step.lacks_input || (step.notice && !step.edit)) {
      waiting_[key] = step.notice;
      if (step.notice && (!known || known.mapped() != step.notice))
        agenda_.announce(Job::kind, job->metadata, *step.notice);
    }
    notices_.erase(key);
    if (step.edit && step.notice) notices_[key] = *step.notice;
    if (step.edit) agenda_.write(key, std::move(*step.edit));
    agenda_.touch_at(key, step.review_at);
  }

  Environment environment_;
  Agenda<Key, JobControllerEdit> agenda_;
  JobReportInbox inbox_;
  JobInputs inputs_;
  Objects<Job> jobs_;
  Objects<Workload> workloads_;
  // The rest is by Job.
  std::map<Key, std::set<Key>> owned_;
  /// Jobs that wait for another object or are otherwise stuck, and what was said of that.
  std::map<Key, std::optional<Notice>> waiting_;
  /// Due once the write in flight has succeeded.
  std::map<Key, Notice> notices_;
};

}  // namespace

JobControllerHandle start_job_controller(const Environment& environment, const Store<JobControllerEdit>& store,
                                         const JobReportInbox& workloads) {
  return spawn<JobController, JobControllerHandle>(environment, store, workloads);
}

}  // namespace oncue
