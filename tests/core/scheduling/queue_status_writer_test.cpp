#include "core/scheduling/queue_status_writer.hpp"

#include <gmock/gmock.h>

#include "core/model/all_kinds.hpp"
#include "parts.hpp"

namespace oncue::test {
namespace {

class QueueStatusWriterTest : public SchedulerParts {
 public:
  QueueStatusWriter writer{configuration, catalog, forest, cache, local_queues, node_cache};
  ClusterQueueState& queue = add_queue("main", 4);
  Subject subject{ClusterQueue::kind, {.name = "main"}};

  /// Carries out the next write of the ClusterQueue.
  ClusterQueue write() {
    auto next = *std::get<Ref<ClusterQueue>>(writer.update_for(subject, now).value().edit().object);
    put(next);
    return next;
  }
};

TEST_F(QueueStatusWriterTest, WritesTheFinalizerThenTheStatusAndThenNothing) {
  start("running", "main", 3);
  submit("waiting", "main", 3);
  EXPECT_THAT(write().metadata.finalizers, testing::ElementsAre(names::in_use_finalizer));
  const auto status = write().status;
  EXPECT_EQ(status.pending_workloads, 1);
  EXPECT_EQ(status.flavors_usage.at(0).resources.at(0).total, Quantity::of(3));
  EXPECT_FALSE(writer.update_for(subject, now));
}

TEST_F(QueueStatusWriterTest, NewCountsMakeBothQueuesStale) {
  writer.on(CountsChanged{&queue, key("main")});
  EXPECT_EQ(writer.take_stale(), (std::set<Subject>{subject, {LocalQueue::kind, key("main")}}));
  EXPECT_TRUE(writer.take_stale().empty());
}

TEST_F(QueueStatusWriterTest, LeavesAnotherSchedulersQueueAlone) {
  writer.reassign({.foreign = {subject}});
  EXPECT_FALSE(writer.update_for(subject, now));
  writer.reassign({.own = {subject}});
  EXPECT_TRUE(writer.update_for(subject, now));
}

}  // namespace
}  // namespace oncue::test
