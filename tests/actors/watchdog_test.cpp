#include "actors/support/watchdog.hpp"

#include <future>
#include <thread>

#include "testing/dialogue.hpp"

namespace oncue::test {
namespace {

using std::chrono::hours;
using Task = std::function<void()>;

/// It does its task for each message.
struct Worker {
  Worker(const Handle<Wake>& /*self*/, const Environment& /*environment*/, Task given)
      : task(std::move(given)) {}
  void on(const Wake& /*wake*/) const { task(); }
  Task task;
};

class Hangs : public Dialogue {
 public:
  Handle<Wake> watched(Watchdog::Limits limits, const Task& task) {
    environment.watchdog = std::make_shared<Watchdog>(limits);
    return started(spawn<Worker, Handle<Wake>>(environment, task));
  }

  std::string until_found(Duration interval) const {
    for (;; std::this_thread::yield()) {
      if (const auto hang = environment.watchdog->check(interval)) return *hang;
    }
  }
};

TEST_F(Hangs, AnActorThatIsBlockedIsFound) {
  std::string found;
  const auto blocks = [&] {
    found = std::async(std::launch::async, [&] { return until_found(Seconds(1)); }).get();
  };
  tell(watched({.in_all = Duration::max()}, blocks), Wake{});
  EXPECT_EQ(found, "the actor worker hangs: one message has been blocked for 30s");
}

TEST_F(Hangs, AnActorIsIdleOnlyOnceItHasHandledAllItsMessages) {
  std::optional<bool> idle_within;
  const auto worker = watched({}, [&] { idle_within = environment.watchdog->are_all_idle(); });
  post(worker, Wake{});
  EXPECT_FALSE(environment.watchdog->are_all_idle());
  system.run_until_idle();
  EXPECT_EQ(idle_within, false);
  EXPECT_TRUE(environment.watchdog->are_all_idle());
}

TEST_F(Hangs, AnActorThatLoopsIsFoundByItsCpuOrElseByTheTime) {
  std::string found;
  tell(watched({.computing = Duration(5)}, [&] { found = until_found({}); }), Wake{});
  EXPECT_THAT(found, testing::HasSubstr("used the CPU"));
  tell(watched({.blocked = hours(1)}, [&] { found = until_found(Seconds(1)); }), Wake{});
  EXPECT_THAT(found, testing::HasSubstr("taken 10m"));
}

TEST_F(Hangs, NeitherABacklogNorASlowMessageNorIdlenessIsOne) {
  int messages = 0;
  const auto expect_none_for = [&](int seconds) {
    for (; seconds > 0; --seconds) ASSERT_EQ(environment.watchdog->check(Seconds(1)), std::nullopt);
  };
  const auto actor = watched({}, [&] {
    ++messages;
    expect_none_for(500);
  });
  for (int count = 0; count < 10; ++count) post(actor, Wake{});
  system.run_until_idle();
  EXPECT_EQ(messages, 10);
  expect_none_for(1000);
}

}  // namespace
}  // namespace oncue::test
