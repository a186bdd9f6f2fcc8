#include "core/simulation/traces/trace.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/common/bad_input.hpp"
#include "core/simulation/traces/fitting.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

std::string read(const std::string& bytes, const TraceOptions& options = {}) try {
  std::string text;
  for (const auto& job : parse_trace(bytes, options).jobs) {
    text += fmt::format("{} {} at {} for {}: {} of priority {}", job.name, job.queue.text(), job.submit.count(),
                        job.run_time.count(), job.pods, job.priority);
    for (const auto& [name, amount] : *job.per_pod) text += fmt::format(" {}={}", name, amount.text());
    text += ";";
  }
  return text;
} catch (const BadInput& error) {
  return error.what();
}

TEST(Traces, ACsvFileReadsTheSameHoweverItWasSaved) {
  const std::string plain = "name,queue,submit,runtime,cpu\na,main,1.5,5400,0.5\n";
  std::string wide = "\xFF\xFE";
  for (const char symbol : plain) wide.append({symbol, '\0'});
  for (const auto& bytes : std::vector<std::string>{
           plain, wide, "\xEF\xBB\xBFname,queue,submit,runtime,cpu\r\n\r\n,,,,\r\na,main,1.5,1h30m,500m",
           "Our jobs\n\n Name ; Queue;Submit;Run Time;CPU\n\"a\";main;1,5;01:30:00;0,5\n",
           "runtime\tname\tqueue\tsubmit\tcpu\tpods\n0-01:30:00\ta\tmain\t1500ms\t0.5\t\n"}) {
    EXPECT_EQ(read(bytes), "a default/main at 1500 for 5400000: 1 of priority 0 cpu=500m;") << bytes;
  }
  for (const auto* date :
       {"1970-01-02", "1970-01-02 00:00", "1970/1/2 0:00:00", "1970-01-02T01:00:00+01:00",
        "1970-01-02T00:00:00.000Z", "2 January 1970", "\"Fri, Jan 2nd, 1970 12:00 AM\"",
        "02-Jan-1970 00:00:00 UTC", "1970-01-01 7:00 pm -0500", "2. Jan. 1970 at 0:00 GMT",
        "1970-01-02-00:00:00", "1970.01.02", "1970-Jan-02", "Friday 2nd January 1970", "1970-01-02 01:00+01"})
    EXPECT_THAT(read(fmt::format("name,queue,submit,runtime\na,q,{},1d", date)),
                HasSubstr("at 86400000 for 86400000"))
        << date;
}

TEST(Traces, DurationsHaveManySpellings) {
  for (const auto* span : {"95400", "26.5h", "1d2h30m", "1 day 2 hours and 30 minutes", "1590 min", "26:30:00",
                           "1-02:30:00", "\"1 day, 2:30:00\"", "1 days 02:30:00", "P1DT2H30M", "\"26,5 H\""})
    EXPECT_THAT(read(fmt::format("name,queue,submit,runtime\na,q,0,{}", span)), HasSubstr("for 95400000:"))
        << span;
  for (const auto* span : {"1 month", "P1M", "2 3", "h", "1h-5m"})
    EXPECT_THAT(read(fmt::format("name,queue,submit,runtime\na,q,0,{}", span)), HasSubstr("line 2: runtime"))
        << span;
}

TEST(Traces, OneDateWithASingleReadingSettlesTheOthers) {
  const std::string first = "name,queue,submit,runtime\na,q,02/01/1970,1\n";
  EXPECT_THAT(read(first), HasSubstr("line 2: submit could be 1970-01-02 or 1970-02-01"));
  EXPECT_THAT(read(first + "b,q,13.1.1970 10:00,1"), HasSubstr("a default/q at 86400000 "));
  EXPECT_THAT(read(first + "b,q,1/13/1970,1"), HasSubstr("a default/q at 2678400000 "));
  EXPECT_THAT(read(first + "b,q,1/13/1970,1\nc,q,13/1/1970,1"),
              HasSubstr("line 4: submit has the day first, but line 3"));
}

TEST(Traces, WhatCouldBeMisreadIsRefusedWithItsLine) {
  const std::string header = "name,queue,submit,runtime,pods\n\"two\nlines\",q,0,1,1\n";
  EXPECT_THAT(read(header + "a,q,03/04/2026,1,1"), HasSubstr("line 4: submit is \"03/04/2026\""));
  EXPECT_THAT(read(header + "a,q,0,\"1,500\",1"), HasSubstr("line 4: runtime is \"1,500\""));
  EXPECT_THAT(read("name;queue;submit;runtime\na;q;0;1.500"), HasSubstr("line 2: runtime is \"1.500\""));
  EXPECT_THAT(read(header + "a,q,2026-03-04,1,1"), HasSubstr("dates in all rows, or in none"));
  EXPECT_THAT(read(header + "a,q,0,1:30,1"), HasSubstr("line 4: runtime"));
  EXPECT_THAT(read(header + "a,q,0,-5,1"), HasSubstr("line 4: runtime"));
  EXPECT_THAT(read(header + "a,q,0,1,0"), HasSubstr("line 4: pods"));
  EXPECT_THAT(read(header + "a,q,0,1,1,2"), HasSubstr("line 4: it has more cells"));
  EXPECT_THAT(read(header + "\"a,q,0,1,1"), HasSubstr("line 4: a quote is never closed"));
  EXPECT_THAT(read("name,queue,submit\n"), HasSubstr("no column runtime"));
  EXPECT_THAT(read(""), HasSubstr("no header"));
}

TEST(Traces, AResourceIsFoundInAnyLetterCase) {
  ClusterView view;
  view.observe({share(make<LocalQueue>("q", leading_to("q")))});
  view.observe({share(make<ClusterQueue>("q", cpu_queue(1, R"({resourceGroups: [{coveredResources: [a.io/Gpu],
    flavors: [{name: standard, resources: [{name: a.io/Gpu, nominalQuota: 1}]}]}]})")))});
  const auto trace = fitted(parse_trace("NAME,QUEUE,SUBMIT,RUNTIME,A.IO/GPU,a.io/disk,a.io/run\na,q,0,1,2,3,77",
                                        {.resources = {"a.io/disk"}}),
                            view, "");
  EXPECT_EQ(*trace.jobs.at(0).per_pod,
            (Resources{{"a.io/Gpu", Quantity::of(2)}, {"a.io/disk", Quantity::of(3)}}));
}

TEST(Traces, ASacctListingGivesAPodForEachNode) {
  EXPECT_EQ(read("JobID|Partition|Submit|Start|Elapsed|AllocTRES|State\n"
                 "7|gpu|1970-01-01T00:01:00|1970-01-01T00:02:00|1-00:00:01|billing=9,cpu=8,gres/"
                 "gpu:a100=4,gres/gpu=4,mem=64G,node=2|COMPLETED\n"
                 "7.batch||1970-01-01T00:02:00|1970-01-01T00:02:00|1-00:00:01|cpu=4,node=1|COMPLETED\n"
                 "8|gpu|1970-01-01T00:03:00|None|00:00:00||CANCELLED by 5\n"
                 "9|gpu|1970-01-01T00:03:00|1970-01-01T00:04:00|00:00:00||\n"),
            "7 default/gpu at 60000 for 86401000: 2 of priority 0 cpu=4 gpu=2 memory=32Gi;");
}

TEST(Traces, TheStandardWorkloadFormatGivesAPodForEachProcessor) {
  EXPECT_EQ(read("; Version: 2.2\n  1  10 5 60 4 -1 -1 8 100 2048 1 1 1 1 3 -1 -1 -1\n  2  11 5 -1 -1 -1 -1 8 "
                 "100 -1 5 1 1 1 3 -1 -1 -1\n"),
            "1 default/3 at 10000 for 60000: 4 of priority 0 cpu=1 memory=2Mi;");
}

TEST(Traces, OtherColumnsArePassedOverWithANoteEvenIfTheyHoldNumbers) {
  const std::string text =
      "name,queue,submit,runtime,exit_code,CPUs,jobs/"
      "day,state,credits,gpus,pods\na,q,0,6E+01,137,2,5,FAILED,3,1,2E+00\n";
  const TraceOptions options{.resources = {"credits", "cpu", "a.io/gpu"}};
  EXPECT_EQ(read(text, options), "a default/q at 0 for 60000: 2 of priority 0 a.io/gpu=1 cpu=2 credits=3;");
  EXPECT_THAT(parse_trace(text, options).notes, testing::ElementsAre(HasSubstr("exit_code, jobs/day, state;")));
  EXPECT_THAT(read(text, {.resources = {"a.io/gpu", "b.io/gpu"}}),
              HasSubstr("gpus could be a.io/gpu or b.io/gpu"));
}

TEST(Traces, AmountsThatAreProbablyNotMeantGetANoteAndAColumnCanBeLeftOut) {
  const std::string text = "name,queue,submit,runtime,memory,a.io/gpu\na,q,0,1,16 GiB,1\nb,q,0,1,16384,0.5\n";
  EXPECT_THAT(read(text), HasSubstr("a.io/gpu=1 memory=16Gi;"));
  EXPECT_THAT(
      parse_trace(text, {.resources = {"a.io/gpu"}}).notes,
      testing::ElementsAre(HasSubstr("no queue has quota for memory"), HasSubstr("a.io/gpu is 0.5"),
                           HasSubstr("line 3 and any like it: memory is 16384, which counts as bytes")));
  EXPECT_THAT(read(text, {{{"memory", ""}}}), testing::Not(HasSubstr("memory")));
}

TEST(Traces, ColumnsCanBeMapped) {
  const std::string text = "Job ID|name|Created At|duration|cards\n7|ignored|5|60|2\n";
  TraceOptions options{
      {{"name", "job_id"}, {"submit", "Created At"}, {"runtime", "duration"}, {"a.io/gpu", "cards"}}};
  EXPECT_THAT(read(text, options), HasSubstr("no column queue"));
  options.has_one_queue = true;
  EXPECT_EQ(read(text, options), "7 default/ at 5000 for 60000: 1 of priority 0 a.io/gpu=2;");
  options.columns["user"] = "owner";
  EXPECT_THAT(read(text, options), HasSubstr("--column user=owner: the header has no such column"));
  EXPECT_THAT(read("JobID|Account|Submit|Elapsed|NCPUS\n1|lab|0|00:01:00|1\n", {{{"queue", "Account"}}}),
              HasSubstr("1 default/lab "));
}

TEST(Traces, PriorityClassesTopologiesAndTheQueueAreFoundInTheManifests) {
  ClusterView view;
  view.observe({share(LocalQueue{{.name = "q", .namespace_ = "one"}})});
  view.observe({share(LocalQueue{{.name = "q", .namespace_ = "two"}})});
  view.observe({share(WorkloadPriorityClass{{.name = "high"}, 50})});
  view.observe({share(Topology{{.name = "hall"}, {{{"a.io/rack"}}}})});
  const auto jobs_of = [&](const std::string& rows) {
    return fitted(parse_trace("name,queue,submit,runtime,priority-class,priority,topology\n" + rows), view,
                  "two/q")
        .jobs;
  };
  const auto jobs = jobs_of("a,x,0,1,high,,rack\nb,x,0,1,,High,preferred: a.io/rack\n");
  EXPECT_EQ(std::tuple(jobs[0].queue.text(), jobs[0].priority, jobs[0].topology->required),
            std::tuple("two/q", 50, "a.io/rack"));
  EXPECT_EQ(std::tuple(jobs[1].priority, jobs[1].topology->preferred), std::tuple(50, "a.io/rack"));
  for (const auto* wrong : {"a,x,0,1,hihg,,\n", "a,x,0,1,,,row\n", "a,x,0,1,,,near:rack\n"})
    EXPECT_THAT([&] { jobs_of(wrong); }, testing::ThrowsMessage<BadInput>(HasSubstr("line 2: ")));
}

TEST(Traces, ABarInASacctCellIsPutBackWhereOnlyOneReadingMakesSense) {
  const auto* job = "1 default/q at 5000 for 60000: 1 of priority 0 cpu=2;";
  const std::string header = "JobID|JobName|Partition|Submit|Elapsed|NCPUS|Constraints\n";
  EXPECT_EQ(read(header + "1|a|b|q|5|00:01:00|2|old|new\n"), job);
  EXPECT_EQ(read(header + "1|a|q|5|00:01:00|2|x|y|z\n"), job);
  const auto unclear =
      parse_trace("JobID|JobName|Partition|Constraints|Submit|Elapsed|NCPUS\n1|a|b|c|d|5|00:01:00|2\n");
  EXPECT_THAT(unclear.jobs, testing::IsEmpty());
  EXPECT_THAT(unclear.notes, testing::ElementsAre(HasSubstr("line 2 is left out")));
}

TEST(Traces, ASacctJobWaitsFromWhenItIsEligibleAndOneThatRunsHasNotEnded) {
  const auto trace = parse_trace(
      "JobID|Submit|Eligible|Start|End|Elapsed|Timelimit|NCPUS|State\n"
      "1|10|50|60|90|INVALID||1|COMPLETED\n"
      "2|10|Unknown|60|Unknown|00:01:00|02:00:00|1|RUNNING\n"
      "3|10|10|60|Unknown|00:01:00|UNLIMITED|1|RUNNING\n"
      "4|10|10|60|Unknown|INVALID||1|NODE_FAIL\n");
  ASSERT_EQ(trace.jobs.size(), 3);
  EXPECT_EQ(std::pair(trace.jobs[0].submit, trace.jobs[0].run_time),
            std::pair(Duration(50'000), Duration(30'000)));
  EXPECT_EQ(std::pair(trace.jobs[1].submit, trace.jobs[1].run_time),
            std::pair(Duration(10'000), Duration(60'000)));
  EXPECT_TRUE(!trace.jobs[0].runs_on && trace.jobs[1].runs_on && trace.jobs[2].runs_on);
  EXPECT_THAT(trace.notes,
              testing::ElementsAre(HasSubstr("2 jobs had not ended"), HasSubstr("line 5 is left out")));
}

TEST(Traces, ThePartsOfASwappedJobAreNotFurtherJobs) {
  const auto row = [](int job, const char* run_time, int status) {
    return fmt::format("{} 0 0 {} 1 -1 -1 1 -1 -1 {} 1 1 1 1 -1 -1 -1\n", job, run_time, status);
  };
  EXPECT_EQ(
      read(row(1, "6E+01", 1) + row(1, "20", 2) + row(1, "40", 3) + row(2, "5", 2) + row(2, "7", 4)),
      "1 default/1 at 0 for 60000: 1 of priority 0 cpu=1;2 default/1 at 0 for 12000: 1 of priority 0 cpu=1;");
}

}  // namespace
}  // namespace oncue::test
