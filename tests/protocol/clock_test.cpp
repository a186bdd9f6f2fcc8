#include "actors/support/alarm.hpp"
#include "core/model/forward_clock.hpp"
#include "testing/dialogue.hpp"

namespace oncue::test {
namespace {

using std::chrono::hours;

TEST(ForwardClock, RunsOnAfterAJumpBackUntilTheWallClockHasCaughtUp) {
  constexpr auto noon = VirtualSystem::epoch + hours(12);
  ForwardClock clock;
  EXPECT_EQ(clock.read(noon, Seconds(0)), noon);
  EXPECT_EQ(clock.read(noon - hours(1) + Seconds(10), Seconds(10)), noon + Seconds(9));
  EXPECT_EQ(clock.read(noon + hours(10), hours(11)), noon + hours(10));
  EXPECT_EQ(clock.read(noon + hours(20), hours(11)), noon + hours(20)) << "a jump ahead is followed at once";
}

using Alarms = Dialogue;

TEST_F(Alarms, ATimerThatIsSetAfterAJumpAheadRingsOnTime) {
  Duration jump{};
  environment.now = [&] { return system.now() + jump; };
  const Probe<Handle<Wake>> actor{*this};
  Alarm alarm(actor.handle, environment);
  alarm.at(environment.now() + Seconds(300));
  jump = hours(1);
  alarm.at(environment.now() + Seconds(1));
  wait(Seconds(1));
  EXPECT_EQ(actor.unread(), "Wake");
}

}  // namespace
}  // namespace oncue::test
