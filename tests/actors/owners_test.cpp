#include "tests/support/workload_dialogue.hpp"

namespace oncue::test {
namespace {

class Owners : public WorkloadDialogue {
 public:
  static WorkloadPriorityClass priority_class(const std::string& name, int value) {
    return make<WorkloadPriorityClass>(name, {{"value", value}});
  }

  void name_class(const std::string& name) {
    work.spec.priority_class_ref = {names::kueue_group, std::string(WorkloadPriorityClass::kind), name};
  }
};

TEST_F(Owners, TheValueOfAClassThatWasLeftIsNotWritten) {
  name_class("low");
  queued(priority_class("low", 0), priority_class("high", 1000));
  store.show(priority_class("low", 5));
  const auto stale = store.next_write<Workload>(Verb::Update);
  name_class("high");
  store.conflict(stale, work);
  EXPECT_EQ(store.accept_next<Workload>(Verb::Update).spec.priority, 1000);
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(Owners, AClassThatIsNotKnownYetIsFollowedOnceItIs) {
  name_class("low");
  queued(priority_class("low", 0));
  name_class("high");
  store.show(priority_class("low", 5), work);
  EXPECT_TRUE(store.has_no_write());
  store.show(priority_class("high", 1000));
  EXPECT_EQ(store.accept_next<Workload>(Verb::Update).spec.priority, 1000);
}

TEST_F(Owners, AValueThatIsTakenBackWhileItIsWrittenIsWrittenBack) {
  name_class("low");
  queued(priority_class("low", 0));
  store.show(priority_class("low", 5));
  const auto first = store.next_write<Workload>(Verb::Update);
  store.show(priority_class("low", 0));
  store.accept(first);
  EXPECT_EQ(store.accept_next<Workload>(Verb::Update).spec.priority, 0);
}

TEST_F(Owners, AClassThatWasNamedDuringARestartIsFollowed) {
  name_class("high");
  start();
  store.show(priority_class("high", 1000), work);
  EXPECT_EQ(store.accept_next<Workload>(Verb::Update).spec.priority, 1000);
}

TEST_F(Owners, AVerdictOnAnotherControllersCheckIsDropped) {
  const auto ticket =
      queued(make<AdmissionCheck>("budget", yaml("spec: {controllerName: example.com/budget}"))).ticket;
  tell(controller, Reserve{ticket, cpu_admission("main", 2), {{"budget"}}});
  tell(controller, Verdict{Basis::of(settle()), {"budget", CheckState::Ready, "", system.now()}});
  EXPECT_EQ(settle().status.admission_checks.at(0).state, CheckState::Pending);
}

}  // namespace
}  // namespace oncue::test
