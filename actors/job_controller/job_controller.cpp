#include "actors/job_controller/job_controller.hpp"

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/job_kinds/job_index.hpp"
#include "core/jobs/workload_endings.hpp"
#include "core/sharding/partitioning.hpp"

namespace oncue {
namespace {

/// A key of the work queue: a job, or a write of the object `written` on the job's behalf. A job is reconciled
/// only once all its writes have finished, or it could be reported stopped while a write may yet start a Pod.
struct Task {
  JobKey job;
  Subject written;

  std::string text() const { return job.type + " " + job.key.text(); }
  auto operator<=>(const Task&) const = default;
};

class JobController {
 public:
  JobController(const JobControllerHandle& self, Environment environment, const Store<JobControllerEdit>& store,
                JobReportInbox inbox, const Shard& shard, Handle<StoreUsage> accountant)
      : environment_(std::move(environment)),
        index_(environment_.configuration),
        agenda_(self, environment_, store, "job-controller", index_.kinds()),
        inbox_(std::move(inbox)),
        accountant_(std::move(accountant)),
        shard_(shard) {}

  void on(const Changes& news) {
    // Pods go first. A Workload says which Pods are its members, so those must be known when it is observed.
    for (const bool pods : {true, false}) {
      for (const auto& change : news.changes) {
        if ((change.as<Pod>() != nullptr) == pods) observe(change);
      }
    }
  }

  void on(const Written& written) {
    if (written.current) observe(*written.current);
    if (written.current && agenda_.answers_write(written)) note_futile(written);
    const auto task = agenda_.settle(written);
    if (auto due = task ? announcements_.extract(*task) : decltype(announcements_)::node_type{})
      announce(std::move(due.mapped()));
  }

  void on(const Wake& wake) {
    std::optional<JobKey> last;
    agenda_.look_at_due(wake, [&](const Task& task) {
      announcements_.erase(task);
      if (const auto* tried = lookup(template_writes_, task.written); tried && tried->job == task.job)
        template_writes_.erase(task.written);
      const auto* flying = agenda_.next_in_flight({task.job});
      if ((!flying || flying->job != task.job) && std::exchange(last, task.job) != task.job)
        reconcile(task.job);
    });
    is_first_look_ = false;
  }

  void on(const UsageStored& answer) {
    if (auto job = endings_.note_stored(answer.workload_uid)) agenda_.touch({std::move(*job)});
  }

 private:
  struct Announcement {
    Object about;
    std::string api_version;
    Notice notice;
  };

  /// An update of a job whose kind a JobKind describes. The CRD's schema may prune the update, or a webhook
  /// refuse it.
  struct TemplateWrite {
    JobKey job;
    Version version;
    bool optional = false;
  };

  void note_futile(const Written& written) {
    const auto* tried = lookup(template_writes_, subject_of(written.current->object));
    const auto& now = metadata_of(written.current->object);
    if (tried && tried->version == now.resource_version &&
        (written.outcome == Outcome::Done || (written.outcome == Outcome::Refused && tried->optional)))
      index_.note_unwritable(tried->job, now);
  }

  void observe(const Change& change) {
    endings_.observe(change);
    for (auto& job : index_.observe(change)) {
      if (part_of(job.key, shard_.parts) == shard_.part) agenda_.touch({std::move(job)});
    }
  }

  void announce(Announcement due) {
    agenda_.announce(kind_of(due.about), metadata_of(due.about), std::move(due.notice),
                     std::move(due.api_version));
  }

  void reconcile(const JobKey& job) {
    const auto now = environment_.now();
    auto [steps, about, api_version] = index_.reconcile(job, now);
    std::optional<Time> reconcile_at;
    for (auto& step : steps) {
      add_fallback(job, step);
      await_accountant(job, step, now);
      for (auto& report : step.reports) {
        if (auto* end = std::get_if<End>(&report))
          endings_.date(
              *end, is_first_look_,
              [&, &object = about](const End& each) { return index_.recorded_end(job, object, each); }, now);
        std::visit([&](auto& each) { post(inbox_, std::move(each)); }, report);
        no_later_than(reconcile_at, now + report_repeat_interval);
      }
      if (step.reconcile_at) no_later_than(reconcile_at, *step.reconcile_at);
      if (step.edit) {
        write(job, std::move(step), about, api_version);
      } else if (step.notice && about) {
        announce({*about, api_version, std::move(*step.notice)});
      }
    }
    agenda_.touch_at({job}, reconcile_at);
  }

  /// A Workload that is deleted while it holds quota is finished first, which records its end.
  void await_accountant(const JobKey& job, JobStep& step, Time now) {
    constexpr Seconds request_interval{5};
    const auto workload = accountant_ ? WorkloadEndings::released_by(step) : nullptr;
    if (!workload || endings_.may_release(job, *workload, now)) return;
    if (workload->status.reserved() && !workload->status.finished()) {
      // A manager that runs Kueue would take that for the end of its job. The accountant sees the deletion.
      if (!is_copy(workload->metadata)) step = {.reports = std::move(step.if_refused)};
      return;
    }
    post(accountant_,
         StoreUsage{Basis::of(*workload), job.key, workload->metadata.deletion_timestamp.has_value()});
    step = {.reconcile_at = now + request_interval};
  }

  void add_fallback(const JobKey& job, JobStep& step) const {
    const auto* refusal = step.edit ? agenda_.refusal({job, subject_of(step.edit->edit().object)}) : nullptr;
    if (!refusal || !refusal->is_lasting()) return;
    for (auto& report : step.if_refused) {
      if (auto* start = std::get_if<StartRefused>(&report)) start->message = refusal->message;
      step.reports.push_back(std::move(report));
    }
  }

  void write(const JobKey& job, JobStep step, const std::optional<Object>& about,
             const std::string& api_version) {
    const auto& object = step.edit->edit().object;
    const Task task{job, subject_of(object)};
    if (const auto* flying = agenda_.next_in_flight(task); flying && *flying == task) return;
    if (step.notice && task.written.kind == Pod::kind) {
      announcements_[task] = {object, "", std::move(*step.notice)};
    } else if (step.notice && about) {
      announcements_[task] = {*about, api_version, std::move(*step.notice)};
    }
    if (Change{object}.as<OtherObject>() && step.edit->edit().verb == Verb::Update)
      template_writes_.insert_or_assign(
          task.written, TemplateWrite{job, metadata_of(object).resource_version, step.optional});
    std::optional<ObjectReference> shown_on;
    if (about) {
      const auto& metadata = metadata_of(*about);
      shown_on = {api_version, std::string(kind_of(*about)), metadata.namespace_, metadata.name, metadata.uid};
    }
    agenda_.write(task, std::move(*step.edit), std::move(shown_on));
  }

  Environment environment_;
  JobIndex index_;
  Agenda<Task, JobControllerEdit> agenda_;
  JobReportInbox inbox_;
  Handle<StoreUsage> accountant_;
  Shard shard_;
  WorkloadEndings endings_;
  /// No job has been reconciled yet.
  bool is_first_look_ = true;
  /// The Event to record once each write in flight has succeeded.
  std::map<Task, Announcement> announcements_;
  std::map<Subject, TemplateWrite> template_writes_;
};

}  // namespace

JobControllerHandle start_job_controller(const Environment& environment, const Store<JobControllerEdit>& store,
                                         const JobReportInbox& workloads, const Shard& shard,
                                         const Handle<StoreUsage>& accountant) {
  return spawn<JobController, JobControllerHandle>(environment, store, workloads, shard, accountant);
}

}  // namespace oncue
