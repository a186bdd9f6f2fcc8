#include <gmock/gmock.h>

#include "core/jobs/pod_facts.hpp"
#include "core/topology/node_needs.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

Pod pod_with(const std::string& spec) { return make<Pod>("any", merged(pod_template("{}"), "spec: " + spec)); }

std::vector<HostPort> ports_of(const std::string& ports, const std::string& more = "") {
  return host_ports(pod_with("{containers: [{name: a, image: a, ports: [" + ports + "]}], " + more + "}").spec);
}

TEST(HostPorts, ConflictByNumberProtocolAndAddress) {
  const auto* plain = "{containerPort: 1, hostPort: 80}";
  const auto* bound = "{containerPort: 1, hostPort: 80, hostIP: 10.0.0.1}";
  const std::vector<std::tuple<const char*, const char*, bool>> cases{
      {plain, "{containerPort: 2, hostPort: 80, protocol: TCP}", true},
      {plain, "{containerPort: 1, hostPort: 81}", false},
      {plain, "{containerPort: 1, hostPort: 80, protocol: UDP}", false},
      {plain, "{containerPort: 80}", false},
      {plain, bound, true},
      {bound, bound, true},
      {bound, "{containerPort: 1, hostPort: 80, hostIP: 0.0.0.0}", true},
      {bound, "{containerPort: 1, hostPort: 80, hostIP: 10.0.0.2}", false}};
  for (const auto& [one, other, expected] : cases)
    EXPECT_EQ(conflict(ports_of(one), ports_of(other)), expected) << one << " and " << other;
}

TEST(HostPorts, ComeFromTheHostsNetworkAndFromSidecarsButNotFromInitContainers) {
  EXPECT_EQ(ports_of("{containerPort: 80}", R"(hostNetwork: true, initContainers: [
              {name: once, image: a, ports: [{containerPort: 81}]},
              {name: sidecar, image: a, restartPolicy: Always, ports: [{containerPort: 82}]}])"),
            (std::vector<HostPort>{{80, "TCP"}, {82, "TCP"}}));
}

TEST(HostPorts, SurviveInAReducedPod) {
  const auto pod = pod_with(R"({nodeName: a, hostNetwork: true, containers: [{name: a, image: a,
    resources: {requests: {cpu: 2}}, ports: [{containerPort: 53, protocol: UDP, hostIP: 10.0.0.1}]}]})");
  const auto needs = NodeNeeds::of(reduced(pod).spec, {});
  EXPECT_EQ(needs.ports, (std::vector<HostPort>{{53, "UDP", "10.0.0.1"}}));
  EXPECT_EQ(needs.requests.at("cpu"), Quantity::of(2));
}

TEST(Tolerations, CompareTheTaintsValueWithTheirOwn) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases{
      {"Gt", "1000", true}, {"Gt", "950", false},  {"Gt", "99", false},
      {"Lt", "99", true},   {"Lt", "-1", true},    {"Lt", "950", false},
      {"Lt", "", false},    {"Lt", "0900", false}, {"Gt", "high", false}};
  for (const auto& [relation, value, expected] : cases) {
    const auto pod =
        pod_with("{tolerations: [{key: sla, operator: " + std::string(relation) + ", value: '950'}]}");
    EXPECT_EQ(pod.spec.tolerations.at(0).tolerates({"sla", value, "NoSchedule"}), expected)
        << relation << value;
    EXPECT_FALSE(pod.spec.tolerations.at(0).tolerates({"other", value, "NoSchedule"}));
  }
}

TEST(Tolerations, ThatCompareNeedAnInteger) {
  for (const std::string value : {"", "1.5", "007", "+7", "9223372036854775808"}) {
    const auto body = yaml("spec: {tolerations: [{key: sla, operator: Lt, value: '" + value + "'}]}");
    EXPECT_THAT([&] { make<ResourceFlavor>("any", body); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("tolerations[0].value")));
  }
}

}  // namespace
}  // namespace oncue::test
