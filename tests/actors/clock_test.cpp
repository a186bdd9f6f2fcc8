#include "actors/support/alarm.hpp"
#include "core/common/forward_clock.hpp"
#include "testing/dialogue.hpp"

namespace oncue::test {
namespace {

using std::chrono::hours;
using std::chrono::minutes;

/// The wall clock shows noon at first, and is off by `jump`.
class ForwardClocks : public testing::Test {
 public:
  static constexpr Time noon = VirtualSystem::epoch + hours(12);
  ForwardClock clock;

  ForwardClocks() { clock.read(noon, {}); }
  /// By how much the reading is ahead of the time that has passed.
  Duration lead(Duration elapsed, Duration jump) {
    return clock.read(noon + elapsed + jump, elapsed) - noon - elapsed;
  }
};

TEST_F(ForwardClocks, AJumpThatIsSoonUndoneHasNoEffect) {
  EXPECT_EQ(lead(minutes(1), hours(1000)), hours(0));
  EXPECT_EQ(lead(minutes(5), hours(1000)), hours(0));
  EXPECT_EQ(lead(minutes(6), -hours(1)), hours(0));
  EXPECT_EQ(lead(minutes(10), -hours(1)), hours(0));
  EXPECT_EQ(lead(minutes(11), {}), hours(0));
  EXPECT_EQ(lead(hours(5), Duration(3)), hours(0)) << "nor has the time between the readings of the two clocks";
  EXPECT_EQ(clock.skipped(), hours(0));
}

TEST_F(ForwardClocks, AJumpAheadThatLastsIsFollowedInOneStepAndReported) {
  EXPECT_EQ(lead(minutes(1), hours(2)), hours(0));
  EXPECT_EQ(lead(minutes(6), hours(2)), hours(2));
  EXPECT_EQ(lead(minutes(7), hours(2)), hours(2));
  EXPECT_EQ(clock.skipped(), hours(2));
}

TEST_F(ForwardClocks, AfterAJumpBackThatLastsItRunsSlowUntilTheTwoAgree) {
  EXPECT_EQ(lead(minutes(1), -hours(1)), hours(0));
  EXPECT_EQ(lead(minutes(16), -hours(1)), -minutes(1));
  EXPECT_EQ(lead(hours(20), -hours(1)), -hours(1));
  EXPECT_EQ(clock.skipped(), hours(0));
}

TEST_F(ForwardClocks, OneThatIsResumedKnowsAJumpThatCameInBetween) {
  clock = ForwardClock(clock.origin());
  EXPECT_EQ(lead(hours(1), hours(2)), hours(0));
  EXPECT_EQ(lead(hours(1) + minutes(5), hours(2)), hours(2));
  EXPECT_EQ(clock.skipped(), hours(2));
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
