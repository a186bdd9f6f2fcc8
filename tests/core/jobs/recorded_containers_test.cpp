#include "core/jobs/recorded_containers.hpp"

#include <gtest/gtest.h>

#include "core/jobs/keyed_lists.hpp"
#include "core/schema/codec.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

Json recorded(const std::string& spec) {
  return encode(with_unique_keys(decode_template({{"spec", yaml(spec)}})))["spec"];
}

std::vector<PodSet> pod_sets_with(const std::string& container) {
  return {{.name = "main", .template_ = decode_template(yaml("spec: {containers: [" + container + "]}"))}};
}

TEST(KeyedLists, TheLastOfARepeatedKeyTakesThePlaceOfTheFirst) {
  EXPECT_EQ(recorded(R"(
    initContainers: [{name: first, env: [{name: A, value: a}, {name: B}, {name: A, value: b}]}]
    containers:
      - name: main
        ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}, {containerPort: 80, protocol: TCP, name: web}]
        volumeMounts: [{mountPath: /a, name: a}, {mountPath: /a, name: b}]
        volumeDevices: [{devicePath: /d, name: a}, {devicePath: /d, name: b}]
        resources: {claims: [{name: gpu, request: a}, {name: gpu, request: b}]}
        restartPolicyRules: [{exitCodes: {values: [1, 2, 1]}}]
    imagePullSecrets: [{name: a}, {}, {name: a}, {name: ''}]
    hostAliases: [{ip: 192.0.2.1, hostnames: [a]}, {ip: 192.0.2.1, hostnames: [b]}]
    volumes: [{name: a}, {name: a}]
    topologySpreadConstraints: [{topologyKey: a, maxSkew: 1}, {topologyKey: a, maxSkew: 2}])"),
            yaml(R"(
    initContainers: [{name: first, env: [{name: A, value: b}, {name: B}]}]
    containers:
      - name: main
        ports: [{containerPort: 80, protocol: TCP, name: web}, {containerPort: 80, protocol: UDP}]
        volumeMounts: [{mountPath: /a, name: b}]
        volumeDevices: [{devicePath: /d, name: b}]
        resources: {claims: [{name: gpu, request: b}]}
        restartPolicyRules: [{exitCodes: {values: [1, 2]}}]
    imagePullSecrets: [{name: a}, {name: ''}]
    hostAliases: [{ip: 192.0.2.1, hostnames: [b]}]
    volumes: [{name: a}]
    topologySpreadConstraints: [{topologyKey: a, maxSkew: 2}])"));
}

TEST(KeyedLists, NoHostPortOrContainerIsLost) {
  EXPECT_EQ(recorded("containers: [{name: a, ports: [{containerPort: 80, hostPort: 81}, {containerPort: 80}]}, "
                     "{name: a}]"),
            yaml(R"(containers: [{name: a, ports: [{containerPort: 80, protocol: TCP},
                                                   {containerPort: 81, hostPort: 81, protocol: TCP}]}, {name: a}])"));
}

TEST(RecordedContainers, WhatADefinitionDefaultsOrSpellsOtherwiseIsNoChange) {
  const Workload workload{
      .spec = {.pod_sets = pod_sets_with(R"({name: main, ports: [{containerPort: 80, protocol: TCP}],
    envFrom: [{secretRef: {name: ''}}], resources: {limits: {cpu: 500m}}})")}};
  EXPECT_FALSE(follow_containers(workload, pod_sets_with(R"({name: main, ports: [{containerPort: 80}],
    envFrom: [{secretRef: {}}], resources: {requests: {}, limits: {cpu: '0.5'}}})")));
}

TEST(RecordedContainers, AFieldThatTheDefinitionPrunesIsWrittenOnce) {
  Workload workload{.spec = {.pod_sets = pod_sets_with("{name: main}")}};
  const auto wanted = pod_sets_with("{name: main, novelty: 1}");
  const auto edit = follow_containers(workload, wanted);
  ASSERT_TRUE(edit);
  workload.metadata = metadata_of(edit->edit().applied_to(share(workload)));
  EXPECT_FALSE(follow_containers(workload, wanted));
  EXPECT_TRUE(follow_containers(workload, pod_sets_with("{name: main, novelty: 2}")));
}

}  // namespace
}  // namespace oncue::test
