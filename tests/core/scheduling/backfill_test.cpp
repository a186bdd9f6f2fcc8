// EASY backfill in one pool, against the textbook algorithm.

#include <random>

#include <gmock/gmock.h>

#include "core/scheduling/scheduler.hpp"
#include "tests/core/support/property.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

constexpr int pool_size = 16;

struct PoolJob {
  int submit = 0;
  int size = 0;
  int run_time = 0;
  int limit = 0;
  std::optional<int> start;

  bool runs_at(int second) const { return start && second < *start + run_time; }
  bool waits_at(int second) const { return !start && submit <= second; }
};

std::vector<PoolJob> draw_pool_jobs(unsigned seed) {
  std::mt19937 dice(seed);
  const auto up_to = [&](unsigned most) { return static_cast<int>(1 + dice() % most); };
  std::vector<PoolJob> jobs;
  for (int second = 0; jobs.size() < 40; second += up_to(4) - 1) {
    const auto run_time = up_to(12);
    jobs.push_back({second, up_to(up_to(3) == 1 ? pool_size : 4), run_time, run_time + up_to(8) - 1});
  }
  return jobs;
}

int taken_at(const std::vector<PoolJob>& jobs, int now, int then) {
  int taken = 0;
  for (const auto& job : jobs) taken += job.runs_at(now) && *job.start + job.limit > then ? job.size : 0;
  return taken;
}

void start_by_the_book(std::vector<PoolJob>& jobs, int now) {
  const PoolJob* head = nullptr;
  int promised = now;
  for (auto& job : jobs) {
    if (!job.waits_at(now)) continue;
    const bool delays_head =
        head && now + job.limit > promised && taken_at(jobs, now, promised) + head->size + job.size > pool_size;
    if (taken_at(jobs, now, now) + job.size <= pool_size && !delays_head) {
      job.start = now;
    } else if (!head) {
      head = &job;
      while (taken_at(jobs, now, promised) + job.size > pool_size) ++promised;
    }
  }
}

class PoolScheduler {
 public:
  PoolScheduler() {
    scheduler_.observe({share(make<Namespace>("default"))}, {});
    scheduler_.observe({share(make<ResourceFlavor>("standard"))}, {});
    scheduler_.observe({share(make<LocalQueue>("main", leading_to("main")))}, {});
    const auto queue = merged(cpu_queue(pool_size), "metadata: {annotations: {oncue/backfill: Easy}}");
    scheduler_.observe({share(make<ClusterQueue>("main", queue))}, {});
  }

  void start(std::vector<PoolJob>& jobs, int second) {
    const Time now{Seconds(second)};
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const auto& job = jobs[index];
      const Key key{"default", std::to_string(index)};
      if (job.start == second - job.run_time) scheduler_.update(key, {});
      if (job.submit != second) continue;
      auto pending = pending_workload(key.name, "main", cpu_footprint(job.size), {0, now, index});
      pending.limit.left = Seconds(job.limit);
      scheduler_.update(key, pending);
    }
    for (const auto& decision : scheduler_.decide(now).decisions) {
      if (std::holds_alternative<Reserve>(decision))
        jobs[std::stoul(ticket_of(decision).key.name)].start = second;
    }
  }

 private:
  Scheduler scheduler_{{}};
};

TEST(Backfill, InOnePoolStartsEachJobWhenEasyDoes) {
  int passed = 0;
  EXPECT_TRUE(rc::check([&] {
    auto expected = draw_pool_jobs(
        static_cast<unsigned>(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::inRange(0, 1 << 30)))));
    auto actual = expected;
    PoolScheduler scheduler;
    for (int second = 0;
         !std::ranges::all_of(expected, [](const PoolJob& job) { return job.start.has_value(); }); ++second) {
      start_by_the_book(expected, second);
      scheduler.start(actual, second);
      RC_ASSERT(std::ranges::equal(expected, actual, {}, &PoolJob::start, &PoolJob::start));
    }
    passed += std::ranges::is_sorted(expected, {}, &PoolJob::start) ? 0 : 1;
  }));
  EXPECT_GT(passed, 50);
}

}  // namespace
}  // namespace oncue::test
