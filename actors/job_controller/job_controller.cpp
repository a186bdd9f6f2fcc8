#include "actors/job_controller/job_controller.hpp"

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/jobs/job_books.hpp"
#include "core/roles/division.hpp"

namespace oncue {
namespace {

/// A job, or a write of one object on its behalf. A job is looked at only once all its writes are over.
struct Task {
  JobKey job;
  Subject written;

  std::string text() const { return job.type + " " + job.key.text(); }
  auto operator<=>(const Task&) const = default;
};

class JobController {
 public:
  JobController(const JobControllerHandle& self, Environment environment, const Store<JobControllerEdit>& store,
                JobReportInbox inbox, const Seat& seat)
      : environment_(std::move(environment)),
        books_(environment_.configuration),
        agenda_(self, environment_, store, "job-controller", books_.kinds()),
        inbox_(std::move(inbox)),
        seat_(seat) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
  }

  void on(const Written& written) {
    if (written.current) observe(*written.current);
    const auto task = agenda_.settle(written);
    if (auto due = task ? announcements_.extract(*task) : decltype(announcements_)::node_type{})
      announce(std::move(due.mapped()));
  }

  void on(const Wake& wake) {
    std::optional<JobKey> last;
    agenda_.look_at_due(wake, [&](const Task& task) {
      announcements_.erase(task);
      const auto* flying = agenda_.next_in_flight({task.job});
      if ((!flying || flying->job != task.job) && std::exchange(last, task.job) != task.job) review(task.job);
    });
  }

 private:
  struct Announcement {
    Object about;
    std::string api_version;
    Notice notice;
  };

  void observe(const Change& change) {
    for (auto& job : books_.observe(change)) {
      if (part_of(job.key, seat_.parts) == seat_.part) agenda_.touch({std::move(job)});
    }
  }

  void announce(Announcement due) {
    agenda_.announce(kind_of(due.about), metadata_of(due.about), std::move(due.notice),
                     std::move(due.api_version));
  }

  void review(const JobKey& job) {
    const auto now = environment_.now();
    auto [steps, about, api_version] = books_.review(job, now);
    std::optional<Time> review_at;
    for (auto& step : steps) {
      for (auto& report : step.reports) {
        std::visit([&](auto& each) { post(inbox_, std::move(each)); }, report);
        no_later_than(review_at, now + report_repeat_interval);
      }
      if (step.review_at) no_later_than(review_at, *step.review_at);
      if (step.edit) {
        write(job, std::move(step), about, api_version);
      } else if (step.notice && about) {
        announce({*about, api_version, std::move(*step.notice)});
      }
    }
    agenda_.touch_at({job}, review_at);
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
    agenda_.write(task, std::move(*step.edit));
  }

  Environment environment_;
  JobBooks books_;
  Agenda<Task, JobControllerEdit> agenda_;
  JobReportInbox inbox_;
  Seat seat_;
  /// Due once the write in flight has succeeded.
  std::map<Task, Announcement> announcements_;
};

}  // namespace

JobControllerHandle start_job_controller(const Environment& environment, const Store<JobControllerEdit>& store,
                                         const JobReportInbox& workloads, const Seat& seat) {
  return spawn<JobController, JobControllerHandle>(environment, store, workloads, seat);
}

}  // namespace oncue
