#include "cost_centre.hpp"

#include "testing/dialogue.hpp"

namespace example {
namespace {

using namespace oncue::test;

class CostCentreTest : public Dialogue {
 public:
  StoreProbe<ProvisioningEdit> store{*this};
  Probe<VerdictInbox> verdicts{*this};

  CostCentreTest() {
    started(spawn<CostCentre, CostCentre::Interface>(environment, store.handle, verdicts.handle));
    store.show(make<AdmissionCheck>("paid", yaml("spec: {controllerName: example.com/cost-centre}")));
  }

  /// It holds quota, and waits for the check.
  static Workload reserved(const std::string& labels) {
    auto body = cpu_workload("main", 1);
    body["spec"]["podSets"][0]["template"]["metadata"]["labels"] = yaml(labels);
    auto workload = make<Workload>("train", body);
    workload.status.admission = Admission{"main"};
    workload.status.admission_checks = {{"paid"}};
    set_condition(workload.status.conditions, names::quota_reserved, {true, "QuotaReserved"}, {}, 1);
    return workload;
  }
};

TEST_F(CostCentreTest, SaysThatItIsActive) {
  EXPECT_EQ(state_of(store.accept_next<AdmissionCheck>(Verb::SetStatus).status.conditions, names::active),
            "True Active");
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(CostCentreTest, RejectsWorkThatNobodyPaysFor) {
  store.show(reserved("{}"));
  EXPECT_EQ(verdicts.next<Verdict>().check.state, CheckState::Rejected);
}

TEST_F(CostCentreTest, RepeatsItselfUntilTheWorkloadShowsItsVerdict) {
  auto workload = reserved("{example.com/cost-centre: vision}");
  store.show(workload);
  EXPECT_EQ(verdicts.next<Verdict>().check.state, CheckState::Ready);
  wait(report_repeat_interval);
  workload.status.admission_checks = {verdicts.next<Verdict>().check};
  store.show(workload);
  wait(Seconds(60));
  EXPECT_EQ(verdicts.unread(), "nothing");
}

}  // namespace
}  // namespace example
