// Reasons and Events, which must neither delay an admission nor get lost unnoticed.
#include <sstream>

#include <prometheus/metric_family.h>
#include <prometheus/registry.h>
#include <spdlog/sinks/ostream_sink.h>

#include "actors/support/event_queue.hpp"
#include "tests/support/workload_dialogue.hpp"

namespace oncue::test {
namespace {

using BackgroundWrites = WorkloadDialogue;

TEST_F(BackgroundWrites, AnAdmissionOvertakesTheReasonsThatWaitAndEveryReasonIsStillWritten) {
  start();
  for (int number = 0; number < 100; ++number)
    store.show(make<Workload>("w" + std::to_string(number), cpu_workload("main", 2)));
  const auto queued = scheduler.all<Enqueue>();
  ASSERT_EQ(queued.size(), 100U);
  const auto why = share(PendingReason{reason::Behind{"main"}});
  for (const auto& each : queued) tell(controller, Unfit{each.pending.ticket, why});
  tell(controller, Reserve{queued.back().pending.ticket, cpu_admission("main", 2)});
  std::vector<Pending<Workload>> first;
  while (!store.has_no_write()) first.push_back(store.next_write<Workload>(Verb::SetStatus));
  ASSERT_EQ(first.size(), 17U);
  EXPECT_TRUE(first.back().object.status.admitted());
  std::set<std::string> written;
  for (const auto& each : first) written.insert(store.accept(each).metadata.name);
  while (!store.has_no_write())
    EXPECT_TRUE(written.insert(store.accept_next<Workload>(Verb::SetStatus).metadata.name).second);
  EXPECT_EQ(written.size(), 100U);
}

TEST_F(BackgroundWrites, EventsThatAreDroppedAreCountedAndLogged) {
  std::ostringstream log;
  auto watched = environment;
  watched.log = std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_st>(log));
  watched.meters = std::make_shared<prometheus::Registry>();
  EventQueue queue(watched);
  for (std::size_t count = 0; count < EventQueue::capacity + 5; ++count) queue.push({});
  EXPECT_EQ(queue.size(), EventQueue::capacity);
  EXPECT_EQ(watched.meters->Collect().at(0).metric.at(0).counter.value, 5);
  EXPECT_THAT(log.str(), testing::AllOf(testing::HasSubstr("dropped 1 Event(s)"),
                                        testing::Not(testing::HasSubstr("dropped 4"))));
  wait(std::chrono::minutes(1));
  while (!queue.empty()) queue.pop();
  EXPECT_THAT(log.str(), testing::HasSubstr("dropped 4 Event(s): too many already wait"));
}

}  // namespace
}  // namespace oncue::test
