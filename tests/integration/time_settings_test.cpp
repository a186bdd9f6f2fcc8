// Default and maximum time limits, and what is refused of the annotations for scheduling with time.

#include "tests/support/timed_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

class TimeSettings : public TimedQueues {
 public:
  std::optional<std::int32_t> limit_of(const std::string& job) const {
    return workload_of(job)->spec.maximum_execution_time_seconds;
  }

  std::string refusal_of(std::string_view kind, const std::string& name, const std::string& edit) {
    const auto answer = done(client->patch(kind, name, yaml(edit)));
    return answer->code() == 422 ? answer->message() : "accepted";
  }
};

TEST_F(TimeSettings, AJobThatNamesNoLimitGetsTheDefaultOrElseTheMost) {
  create("Cohort", "site", yaml("metadata: {annotations: {oncue/max-time-limit: 2h}}"));
  add_queue("main", 0, "{oncue/default-time-limit: 1h}", "{cohortName: site}");
  add_queue("other", 0, "{}", "{cohortName: site}");
  add_queue("free", 0, "{}");
  for (const auto* queue : {"main", "other", "free"}) submit(queue, queue, 1, no_limit);
  submit("own", "main", 1, 60);
  submit("deadline", "main", 1, no_limit, "spec: {activeDeadlineSeconds: 5000}");
  create("Workload", "bare", cpu_workload("main", 1));
  EXPECT_EQ(get<Job>("main")->metadata.labels.at(names::time_limit_label), "3600");
  EXPECT_EQ(limit_of("main"), 3600);
  EXPECT_EQ(limit_of("other"), 7200);
  EXPECT_EQ(limit_of("own"), 60);
  EXPECT_EQ(limit_of("deadline"), 7200);
  EXPECT_EQ(limit_of("free"), std::nullopt);
  EXPECT_EQ(get<Workload>("bare")->spec.maximum_execution_time_seconds, 3600);

  patch("Job", "free", "metadata: {labels: {kueue.x-k8s.io/queue-name: other}}");
  patch("Job", "own", "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: null}}");
  EXPECT_EQ(limit_of("free"), 7200);
  EXPECT_EQ(limit_of("own"), 3600);
}

TEST_F(TimeSettings, ALimitAboveTheMostIsRefusedOrIfItCameEarlierHeldBack) {
  submit("earlier", "main", 1, 7201);
  add_queue("main", 4, "{oncue/max-time-limit: 2h}");
  submit("fine", "main", 1, 7200);
  EXPECT_EQ(running(), "fine");
  EXPECT_THAT(why_waiting("earlier"), HasSubstr("oncue/max-time-limit; lower it to 7200 or less"));
  EXPECT_THAT(done(client->create(document("Job", "long", limited(cpu_job("main", 1), 7201))))->message(),
              HasSubstr("must be at most 7200"));
  annotate("ClusterQueue", "main", "{oncue/max-time-limit: 3h}");
  EXPECT_EQ(running(), "earlier fine");
}

TEST_F(TimeSettings, AMistakeIsRefusedWithItsFix) {
  add_queue("main", 4, "{}");
  create("Cohort", "site");
  create("Node", "node");
  submit("job", "main", 1, 60);
  const std::vector<std::array<std::string, 4>> mistakes{
      {"ClusterQueue", "main", "oncue/backfil: Easy", "did you mean \"oncue/backfill\"?"},
      {"ClusterQueue", "main", "oncue/minRunTime: 1h", "did you mean \"oncue/min-run-time\"?"},
      {"ClusterQueue", "main", "oncue.io/backfill: Easy", "did you mean \"oncue/backfill\"?"},
      {"Cohort", "site", "oncue/aging-step: 1m", "did you mean \"oncue/ageing-step\"?"},
      {"Cohort", "site", "oncue/backfill: easy", "must be Easy or None"},
      {"ClusterQueue", "main", "oncue/without-limit: Never", "must be Preemptible or Wait"},
      {"ClusterQueue", "main", "oncue/min-run-time: 2d", "such as 90m or 48h"},
      {"ClusterQueue", "main", "oncue/min-run-time: '30'", "such as 90m or 48h"},
      {"ClusterQueue", "main", "oncue/promise-after: -1h", "such as 90m or 48h"},
      {"ClusterQueue", "main", "oncue/default-time-limit: 2h, oncue/max-time-limit: 1h",
       "at most oncue/max-time-limit"},
      {"LocalQueue", "main", "oncue/backfill: Easy", "put it on a ClusterQueue or a Cohort"},
      {"Job", "job", "oncue/extend-time-limit: 1h", "put it on the job's Workload"},
      {"Node", "node", "oncue/unavailable: tomorrow", "must be a start and a later end"},
      {"Node", "node", "oncue/unavailable: 2030-01-02T00:00:00Z/2030-01-01T00:00:00Z",
       "must be a start and a later end"}};
  for (const auto& [kind, name, annotation, fix] : mistakes)
    EXPECT_THAT(refusal_of(kind, name, "metadata: {annotations: {" + annotation + "}}"), HasSubstr(fix))
        << annotation;
  EXPECT_THAT(refusal_of("ClusterQueue", "main", "metadata: {labels: {oncue/backfill: Easy}}"),
              HasSubstr("make it an annotation"));
}

}  // namespace
}  // namespace oncue::test
