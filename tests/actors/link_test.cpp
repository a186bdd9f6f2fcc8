#include "actors/hub/link.hpp"

#include "actors/support/agenda.hpp"
#include "testing/dialogue.hpp"

namespace oncue::test {
namespace {

class Links : public Dialogue {
 protected:
  static constexpr std::uint64_t limit = 10'000;

  void send(int kilobytes, bool counts) {
    for (int each = 0; each < kilobytes; ++each)
      tell(hub, Envelope{1, Failure{std::string(1000, 'x')}, counts});
  }

  void let_the_node_read() {
    for (auto& frame : std::exchange(unread, {})) tell(node, std::move(frame));
  }

  std::vector<Frame> unread;
  int delivered = 0;
  std::string broken;
  const LinkHandle hub =
      started(start_link(environment, {[this](Frame frame) { unread.push_back(std::move(frame)); },
                                       {},
                                       [this](const std::string& why) { broken = why; },
                                       limit}));
  const LinkHandle node = started(start_link(environment, {[this](Frame frame) { post(hub, std::move(frame)); },
                                                           [this](const Envelope&) { ++delivered; },
                                                           {},
                                                           limit}));
};

TEST_F(Links, ANodeThatKeepsUpGetsEverything) {
  for (int round = 0; round < 20; ++round) {
    send(5, true);
    let_the_node_read();
  }
  EXPECT_EQ(broken, "");
  EXPECT_EQ(delivered, 100);
}

TEST_F(Links, ANodeThatFallsBehindIsDroppedAndNothingMoreIsKeptForIt) {
  send(100, true);
  EXPECT_THAT(broken, testing::HasSubstr("must read afresh"));
  EXPECT_EQ(unread.size(), 10U);
}

TEST_F(Links, WhatATenureStartsFromMayBeOfAnySize) {
  send(100, false);
  send(5, true);
  EXPECT_EQ(broken, "");
}

TEST_F(Dialogue, ASubjectOverWhichAControllerThrowsHoldsUpNoOther) {
  Probe<Handle<Changes, Written, Wake>> self(*this);
  const StoreProbe<SchedulerEdit> store(*this);
  Agenda<Key, SchedulerEdit> agenda(self.handle, environment, store.handle, "test", {});
  std::string looked_at;
  const auto look_after = [&](Duration span) {
    wait(span);
    for (const auto& wake : self.all<Wake>()) {
      agenda.look_at_due(wake, [&](const Key& key) {
        looked_at += key.name;
        if (key.name == "a") throw std::out_of_range("bad");
      });
    }
    return std::exchange(looked_at, "");
  };
  agenda.touch({.name = "a"});
  agenda.touch({.name = "b"});
  EXPECT_EQ(look_after({}), "ab");
  EXPECT_EQ(look_after(Seconds(1)), "a");
  EXPECT_EQ(look_after(Seconds(1)), "") << "the pause doubles";
  EXPECT_EQ(look_after(Seconds(1)), "a");
}

}  // namespace
}  // namespace oncue::test
