#include "core/validation/configuration_file.hpp"

#include <gmock/gmock.h>

#include "core/common/bad_input.hpp"
#include "core/schema/yaml.hpp"
#include "core/validation/configuration_source.hpp"

namespace oncue::test {
namespace {

using std::chrono::minutes;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

ConfigurationFile configured(const std::string& text) {
  return parse_configuration(default_configuration + text);
}

std::string in_v1beta1(const std::string& text) {
  return "apiVersion: config.kueue.x-k8s.io/v1beta1\nkind: Configuration\n" + text;
}

Json config_map(const std::string& name, const std::string& key, const std::string& text) {
  return {{"kind", "ConfigMap"}, {"metadata", {{"name", name}}}, {"data", {{key, text}}}};
}

void expect_refused(const std::string& text, const std::string& complaint) {
  EXPECT_THAT([&] { parse_configuration(text); }, ThrowsMessage<BadInput>(HasSubstr(complaint))) << text;
}

auto unserved(const std::string& field) { return Field(&UnservedSetting::field, field); }

TEST(ConfigurationFile, HasKueuesDefaults) {
  const auto file = configured("fairSharing: {}");
  EXPECT_EQ(file.configuration.wait_for_pods_ready.value().timeout, minutes(30));
  EXPECT_EQ(file.configuration.fair_sharing.value().preemption_strategies.size(), 2);
  EXPECT_THAT(file.warnings, IsEmpty());
}

TEST(ConfigurationFile, TakesThePodsNamespaceUnlessItNamesOne) {
  const auto file = parse_configuration(default_configuration, "batch");
  EXPECT_EQ(file.configuration.namespace_, "batch");
  EXPECT_EQ(file.cluster.leader_election.resource_namespace, "batch");
  EXPECT_EQ(parse_configuration(file.text, "other").configuration.namespace_, "batch");
}

TEST(ConfigurationFile, RefusesAMisspeltField) {
  expect_refused(default_configuration + std::string("fairShareing: {}"), "unknown field \"fairShareing\"");
  expect_refused(in_v1beta1("waitForPodsReady: {enabled: true}"), "did you mean \"enable\"");
  expect_refused(default_configuration + std::string("fairSharing: {enable: false}"),
                 "only v1beta1 has this field");
}

TEST(ConfigurationFile, TurnsOffFairSharingThatWouldRememberNothing) {
  for (const auto* text : {"admissionFairSharing: {}", "admissionFairSharing: {usageHalfLifeTime: 0s}"}) {
    const auto file = configured(text);
    EXPECT_FALSE(file.configuration.admission_fair_sharing);
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("admissionFairSharing.usageHalfLifeTime")));
  }
}

TEST(ConfigurationFile, InV1beta1AFeatureIsOffUnlessEnabled) {
  for (const auto* text : {"", "waitForPodsReady: {}\nfeatureGates: {DisableWaitForPodsReady: false}",
                           "waitForPodsReady: {enable: false, timeout: 1m}\nfairSharing: {enable: false}"}) {
    const auto file = parse_configuration(in_v1beta1(text));
    EXPECT_FALSE(file.configuration.wait_for_pods_ready) << text;
    EXPECT_FALSE(file.configuration.fair_sharing) << text;
    EXPECT_FALSE(parse_configuration(file.text).configuration.wait_for_pods_ready) << text;
    EXPECT_THAT(file.warnings, IsEmpty()) << text;
  }
}

TEST(ConfigurationFile, V1beta1HasDefaultsOfItsOwn) {
  const auto file =
      parse_configuration(in_v1beta1("waitForPodsReady: {enable: true}\nfairSharing: {enable: true}"));
  for (const auto& each : {file.configuration, parse_configuration(file.text).configuration}) {
    EXPECT_EQ(each.wait_for_pods_ready.value().timeout, minutes(5));
    EXPECT_TRUE(admits_one_at_a_time(each));
    EXPECT_EQ(each.fair_sharing.value().preemption_strategies.size(), 2);
  }
  EXPECT_FALSE(admits_one_at_a_time(
      parse_configuration(in_v1beta1("waitForPodsReady: {enable: true, blockAdmission: false}"))
          .configuration));
}

TEST(ConfigurationFile, WarnsOfV1beta1FieldsThatKueueIgnoresToo) {
  const auto file = parse_configuration(in_v1beta1(R"(
waitForPodsReady: {timeout: 1m}
integrations: {frameworks: [pod], podOptions: {namespaceSelector: {matchLabels: {team: a}}}}
queueVisibility: {updateIntervalSeconds: 5})"));
  EXPECT_FALSE(file.configuration.managed_jobs_namespace_selector);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("without enable: true"), HasSubstr("podOptions"),
                                         HasSubstr("queueVisibility")));
  EXPECT_THAT(file.unserved, IsEmpty());
}

TEST(ConfigurationFile, TheZeroValuesOfGoTypesMeanTheDefaults) {
  const auto file = configured(R"(
namespace: ""
health: {}
pprofBindAddress: ""
metrics: {bindAddress: "", customLabels: []}
webhook: {host: "", port: 0, certDir: ""}
clientConnection: {qps: 0, burst: 0}
internalCertManagement: {enable: null, webhookServiceName: "", webhookSecretName: ""}
leaderElection: {leaderElect: null, leaseDuration: 0s, renewDeadline: 0s, retryPeriod: 0s, resourceLock: "",
                 resourceName: "", resourceNamespace: ""}
tls: {minVersion: "", cipherSuites: []}
multiKueue: {gcInterval: null, origin: ""}
integrations: {frameworks: null}
waitForPodsReady: {timeout: 0s, requeuingStrategy: {timestamp: ""}}
admissionFairSharing: {usageHalfLifeTime: 1h, usageSamplingInterval: 0s}
resources: {transformations: [{input: cpu, strategy: "", multiplyBy: "", outputs: null}]})");
  EXPECT_THAT(file.warnings, IsEmpty());
  EXPECT_THAT(file.cluster_sections, IsEmpty());
  EXPECT_EQ(file.cluster.leader_election.resource_name, LeaderElection{}.resource_name);
  EXPECT_EQ(file.cluster.leader_election.resource_namespace, "kueue-system");
  EXPECT_EQ(file.cluster.leader_election.lease_duration, Seconds(15));
  EXPECT_EQ(file.cluster.webhook.port, 9443);
  EXPECT_EQ(file.cluster.webhook.cert_dir, WebhookSettings{}.cert_dir);
  EXPECT_EQ(file.cluster.client_connection.qps, 300);
  EXPECT_EQ(file.configuration.wait_for_pods_ready.value().timeout, minutes(30));
  EXPECT_EQ(file.configuration.admission_fair_sharing.value().usage_sampling_interval, minutes(5));
}

TEST(ConfigurationFile, KeepsAZeroThatMeansSomething) {
  const auto configuration = configured(R"(
waitForPodsReady: {recoveryTimeout: 0s, requeuingStrategy: {backoffLimitCount: 0, backoffBaseSeconds: 0}}
admissionFairSharing: {usageHalfLifeTime: 1h, resourceWeights: {cpu: 0}}
objectRetentionPolicies: {workloads: {afterFinished: 0s}})")
                                 .configuration;
  const auto readiness = configuration.wait_for_pods_ready.value();
  EXPECT_EQ(readiness.recovery_timeout, Duration::zero());
  EXPECT_EQ(readiness.requeuing_strategy.backoff_limit_count, 0);
  EXPECT_EQ(readiness.requeuing_strategy.backoff_base_seconds, 0);
  EXPECT_EQ(configuration.admission_fair_sharing.value().resource_weights.at("cpu"), 0);
  EXPECT_EQ(configuration.object_retention_policies.workloads.after_finished, Duration::zero());
}

TEST(ConfigurationFile, TakesASamplingIntervalUnderASecond) {
  const auto interval = [](const std::string& text) {
    return configured("admissionFairSharing: {usageHalfLifeTime: 1h, usageSamplingInterval: " + text + "}")
        .configuration.admission_fair_sharing.value()
        .usage_sampling_interval;
  };
  EXPECT_EQ(interval("250ms"), Duration(250));
  EXPECT_EQ(interval("100us"), Duration(1));
  EXPECT_THROW(interval("-1s"), BadInput);
}

TEST(ConfigurationFile, KueuesDefaultsSpeltOutGetNoWarning) {
  const auto file = configured(R"(
health: {healthProbeBindAddress: ":8081"}
metrics: {bindAddress: ":8443"}
webhook: {port: 9443}
leaderElection: {leaderElect: true, resourceName: c1f6bfd2.kueue.x-k8s.io}
controller: {groupKindConcurrency: {Pod: 50}}
multiKueue: {gcInterval: 1m0s, origin: multikueue}
clientConnection: {qps: 50, burst: 500})");
  EXPECT_THAT(file.warnings, IsEmpty());
  EXPECT_THAT(file.cluster_sections, ElementsAre("clientConnection"));
}

TEST(ConfigurationFile, TellsSettingsThatChangeAdmissionFromHarmlessOnes) {
  const auto file = configured(R"(
pprofBindAddress: ":8083"
metrics: {enableClusterQueueResources: false}
multiKueue: {origin: hub, gcInterval: 5m}
integrations: {frameworks: [batch/job, example.com/other]}
resources: {deviceClassMappings: [{name: memory, deviceClassNames: [gpu], sources: [
  {capacity: {name: memory, driver: gpu.example.com, deviceSelector: {cel: {expression: "true"}}}}]}]})");
  EXPECT_THAT(file.unserved, ElementsAre(unserved("integrations.frameworks[example.com/other]"),
                                         unserved("resources.deviceClassMappings[memory]")));
  EXPECT_EQ(file.warnings.size(), 5);
  EXPECT_THAT(file.configuration.resources.device_class_mappings, IsEmpty());
}

TEST(FeatureGates, GetNoWarningIfOncueBehavesSo) {
  const auto file = configured(R"(
admissionFairSharing: {usageHalfLifeTime: 1h}
resources: {quotaCheckStrategy: IgnoreUndeclared}
tls: {minVersion: VersionTLS13}
featureGates: {TopologyAwareScheduling: true, MultiKueue: false, TASCacheTopologyTree: true, TLSOptions: false,
               DisableWaitForPodsReady: true, AdmissionFairSharing: false, QuotaCheckStrategy: false})");
  EXPECT_THAT(file.warnings, IsEmpty());
  EXPECT_FALSE(file.configuration.wait_for_pods_ready);
  EXPECT_FALSE(file.configuration.admission_fair_sharing);
  EXPECT_EQ(file.configuration.resources.quota_check_strategy, QuotaCheckStrategy::BlockUndeclared);
  EXPECT_TRUE(file.tls.allows_tls12);
}

TEST(FeatureGates, OtherwiseTheWarningSaysWhatOncueDoes) {
  const auto file = configured(
      "featureGates: {FlavorFungibility: false, SchedulerLongRequeueInterval: true, TLSOption: true}");
  EXPECT_THAT(file.warnings,
              ElementsAre(HasSubstr("flavorFungibility applies"), HasSubstr("as soon as it may fit"),
                          HasSubstr("no such gate; did you mean \"TLSOptions\"")));
  EXPECT_THAT(file.unserved,
              ElementsAre(unserved("featureGates[FlavorFungibility]"), unserved("featureGates[TLSOption]")));
}

TEST(FeatureGates, FromTheCommandLineOverrideTheFile) {
  const auto text = to_text(
      config_map("kueue", "a", default_configuration + std::string("featureGates: {ReclaimablePods: false}")));
  EXPECT_THAT(parse_configuration(with_feature_gates(text, "")).unserved,
              ElementsAre(unserved("featureGates[ReclaimablePods]")));
  EXPECT_THAT(
      parse_configuration(with_feature_gates(text, "ReclaimablePods=true, FailureRecoveryPolicy = True,"))
          .unserved,
      ElementsAre(unserved("featureGates[FailureRecoveryPolicy]")));
  for (const auto* gates : {"MultiKueue", "MultiKueue=maybe", "true"})
    EXPECT_THAT([&] { with_feature_gates(text, gates); }, ThrowsMessage<BadInput>(HasSubstr("like Name=true")));
}

TEST(ConfigurationSource, IsFoundInAConfigMapAmongOtherObjects) {
  const auto inner = in_v1beta1("manageJobsWithoutQueueName: true");
  auto kueue = config_map("kueue", "controller_manager_config.yaml", inner);
  kueue["data"]["notes"] = "none";
  const auto foreign = config_map("jobset", "controller_manager_config.yaml", "kind: Configuration");
  for (const auto& text :
       {to_text(kueue), to_text(config_map("oncue", "configuration.yaml", inner)),
        to_text(config_map("ours", "any", inner)), text_of_documents({{{"kind", "Service"}}, foreign, kueue}),
        to_text({{"kind", "List"}, {"items", {foreign, kueue}}}),
        to_text({{"kind", "ConfigMapList"}, {"items", Json::array({{{"data", kueue["data"]}}})}})}) {
    EXPECT_TRUE(parse_configuration(text).configuration.manage_jobs_without_queue_name) << text;
    EXPECT_THAT(without_config_map(text), Not(HasSubstr("ConfigMap")));
    EXPECT_EQ(parse_configuration(without_config_map(text)).text, parse_configuration(text).text);
  }
}

TEST(ConfigurationSource, KeepsTheJobKindsInsideAndBesideItsConfigMap) {
  const auto inner = default_configuration + std::string("---\n{kind: JobKind, framework: inside}");
  const auto text =
      text_of_documents({config_map("oncue", "a", inner), {{"kind", "JobKind"}, {"framework", "beside"}}});
  const auto documents = parse_yaml(without_config_map(text));
  ASSERT_EQ(documents.size(), 3);
  EXPECT_EQ(documents[1]["framework"], "inside");
  EXPECT_EQ(documents[2]["framework"], "beside");
}

TEST(ConfigurationSource, MustBeThereExactlyOnce) {
  const auto kueue = config_map("kueue", "a", default_configuration);
  expect_refused(to_text(config_map("other", "a", "b: c")), "under the key controller_manager_config.yaml");
  expect_refused(text_of_documents({kueue, config_map("oncue", "a", default_configuration)}),
                 R"(ConfigMap "kueue" and ConfigMap "oncue"; keep one)");
  expect_refused(default_configuration + std::string("---\nkind: Service"), "move a Service to another file");
  expect_refused(to_text(config_map("kueue", "a", in_v1beta1("a: ["))), "ConfigMap \"kueue\": data[a]: line");
}

TEST(ConfigurationSource, InAnotherNamespaceGetsAWarning) {
  auto kueue = config_map("kueue", "a", default_configuration);
  kueue["metadata"]["namespace"] = "batch";
  EXPECT_THAT(parse_configuration(to_text(kueue)).warnings, ElementsAre(HasSubstr("set namespace: batch")));
  EXPECT_THAT(parse_configuration(to_text(kueue), "batch").warnings, IsEmpty());
}

TEST(TlsSettings, AreReadUnderKueuesNames) {
  const auto file = configured(R"(
tls:
  cipherSuites: [TLS_AES_128_GCM_SHA256, TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305, TLS_RSA_WITH_RC4_128_SHA]
  curvePreferences: [4588, 29])");
  EXPECT_THAT(file.tls.cipher_suites, ElementsAre("TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256"));
  EXPECT_THAT(file.tls.groups, ElementsAre("X25519"));
  EXPECT_THAT(file.warnings,
              ElementsAre(HasSubstr("insecure"), HasSubstr("post-quantum"), HasSubstr("ECDSA key")));
}

TEST(TlsSettings, NeverOfferMoreThanTheyList) {
  EXPECT_FALSE(configured("tls: {cipherSuites: [TLS_AES_128_GCM_SHA256]}").tls.allows_tls12);
  for (const auto& [text, complaint] : std::map<std::string, std::string>{
           {"tls: {minVersion: VersionTLS11}", "VersionTLS12"},
           {"tls: {minVersion: VersionTLS13, cipherSuites: [TLS_AES_128_GCM_SHA256]}", "remove one of the two"},
           {"tls: {cipherSuites: [AES128-SHA]}", "tls.cipherSuites[0]: unknown"},
           {"tls: {curvePreferences: [23, 30]}", "tls.curvePreferences[1]: unknown"},
           {"tls: {curvePreferences: [4588]}", "oncue has none of these"}})
    expect_refused(default_configuration + text, complaint);
}

TEST(MultiKueueSettings, AreReadInBothVersions) {
  const std::string text = R"(
multiKueue:
  origin: hub
  workerLostTimeout: 15m
  dispatcherName: kueue.x-k8s.io/multikueue-dispatcher-incremental
  incrementalDispatcherConfig: {stepSize: 2}
  externalFrameworks: [{name: PipelineRun.v1.tekton.dev}, {name: JobSet.v1alpha2.jobset.x-k8s.io}]
featureGates: {MultiKueue: true, MultiKueueRemoteSpecSync: true, MultiKueueClusterProfile: false})";
  for (const auto& file : {configured(text), parse_configuration(in_v1beta1(text))}) {
    EXPECT_THAT(file.warnings, IsEmpty());
    const auto& settings = file.configuration.multi_kueue;
    EXPECT_EQ(settings.origin, "hub");
    EXPECT_EQ(settings.worker_lost_timeout, minutes(15));
    EXPECT_EQ(settings.incremental_dispatcher_config.step_size, 2);
    EXPECT_EQ(settings.external_frameworks.size(), 2);
  }
}

TEST(MultiKueueSettings, AreRefusedByName) {
  for (const auto& [section, complaint] : std::map<std::string, std::string>{
           {"workerLostTimeout: -1m", "multiKueue.workerLostTimeout"},
           {"gcInterval: -1m", "multiKueue.gcInterval"},
           {"origin: a b", "multiKueue.origin"},
           {"incrementalDispatcherConfig: {stepSize: 2}", "remove it, or set dispatcherName"},
           {"externalFrameworks: [{name: PipelineRun}]", "[0].name: write it like"},
           {"externalFrameworks: [{name: PipelineRun..tekton.dev}]", "[0].name: write it like"},
           {"externalFrameworks: [{name: RayJob.v1.ray.io}]", "is enabled as ray.io/rayjob"},
           {"externalFrameworks: [{name: Job.v1.batch}]", "has a Job already"},
           {"externalFrameworks: [{name: Run.v1.a.io}, {name: Run.v1.b.io}]",
            "[1].name: oncue tells kinds apart"}}) {
    const auto text = "integrations: {frameworks: [ray.io/rayjob]}\nmultiKueue: {" + section + "}";
    expect_refused(default_configuration + text, complaint);
    expect_refused(in_v1beta1(text), complaint);
  }
}

TEST(MultiKueueSettings, ThatAreNotActedOnGetAWarning) {
  const auto file = configured(R"(
multiKueue: {gcInterval: 0s, clusterProfile: {accessProviders: [{name: cloud}]}}
featureGates: {MultiKueueManagerQuotaAutomation: true, MultiKueueKubeConfigPathValidation: true})");
  EXPECT_THAT(file.warnings,
              ElementsAre(HasSubstr("at any path"), HasSubstr("quotas are left"),
                          HasSubstr("multiKueue.clusterProfile"), HasSubstr("multiKueue.gcInterval")));
  EXPECT_THAT(file.unserved, ElementsAre(unserved("featureGates[MultiKueueKubeConfigPathValidation]")));
}

TEST(MultiKueueSettings, ADispatcherThatIsNearlyBuiltInGetsAWarning) {
  const auto warnings = [](const std::string& name) {
    return configured("multiKueue: {dispatcherName: " + name + "}").warnings;
  };
  for (const auto* name : {"oncue/earliest-strat", "earliest-start", "oncue.io/earliest-start"})
    EXPECT_THAT(warnings(name), ElementsAre(HasSubstr("did you mean \"oncue/earliest-start\""))) << name;
  EXPECT_THAT(warnings("kueue.x-k8s.io/incremental"), ElementsAre(HasSubstr("dispatcher-incremental")));
  for (const auto* name : {"oncue/earliest-start", "example.com/incremental"})
    EXPECT_THAT(warnings(name), IsEmpty()) << name;
}

}  // namespace
}  // namespace oncue::test
