#include <gmock/gmock.h>

#include "core/job_kinds/job_kinds.hpp"
#include "core/validation/admission_reviews.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

/// The webhook's answer to edits of a Pod of the Workload "train", which holds 1 of the 4 cores of "main".
class PodEdits : public testing::Test {
 public:
  Configuration configuration{.integrations = {.frameworks = {"batch/job", "pod"}}};
  JobKinds kinds{configuration};
  QuotaView quota;

  PodEdits() {
    for (const auto* name : {"main", "other"})
      Change{share(make<ClusterQueue>(name, cpu_queue(4, "{cohortName: all}")))}.apply_to(quota.queues);
    admit("train", "main", 1);
  }

  void admit(const std::string& name, const std::string& queue, int cores) {
    auto workload = make<Workload>(name, cpu_workload(queue, cores));
    workload.status.admission = cpu_admission(queue, cores);
    set_condition(workload.status.conditions, names::quota_reserved, {true}, {}, 1);
    Change{share(std::move(workload))}.apply_to(quota.workloads);
  }

  static Json pod(int cores, const std::string& more = "{}") {
    const auto body = merged(pod_template("{cpu: " + std::to_string(cores) + "}"),
                             "metadata: {annotations: {kueue.x-k8s.io/workload: train}}");
    return document("Pod", "pod", merged(body, more));
  }

  /// Empty if it is allowed.
  std::string refusal(const Json& before, const Json& after, bool by_oncue = false) const {
    const Json review{{"request", {{"kind", {{"kind", "Pod"}}}, {"object", after}, {"oldObject", before}}}};
    const ValidationContext context{.configuration = configuration, .kinds = &kinds, .by_oncue = by_oncue};
    return text_of(at_path(validating_review(review, context, quota), "response.status.message"));
  }
};

TEST_F(PodEdits, APodGrowsOnlyIntoNominalQuotaThatNobodyUsesOrHasBorrowed) {
  EXPECT_EQ(refusal(pod(1), pod(4)), "");
  EXPECT_THAT(refusal(pod(1), pod(5)), testing::HasSubstr("needs 4 more of cpu, and ClusterQueue main has 3"));
  admit("borrower", "other", 6);
  EXPECT_EQ(refusal(pod(1), pod(2)), "");
  EXPECT_NE(refusal(pod(1), pod(3)), "");
  EXPECT_EQ(refusal(pod(9), pod(8)), "");
}

TEST_F(PodEdits, APodThatWasQueuedItselfCannotGrow) {
  const auto* marked = "metadata: {labels: {kueue.x-k8s.io/managed: 'true'}}";
  EXPECT_THAT(refusal(pod(1, marked), pod(2, marked)), testing::HasSubstr("cannot grow"));
}

TEST_F(PodEdits, OnlyOncueTakesTheAdmissionGateOff) {
  const auto gated = pod(1, "spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}");
  EXPECT_THAT(refusal(gated, pod(1)), testing::HasSubstr("spec.schedulingGates"));
  EXPECT_EQ(refusal(gated, pod(1), true), "");
}

}  // namespace
}  // namespace oncue::test
