"""`oncue attach` on a real kube-apiserver."""
import json
import os
import subprocess

from cluster import REQUEST_DEFINITION, TOOLS, ClusterTest, job, kueue_object, make_certificate, queues
from plane import CONFORMANCE, ONCUE, is_true, main, path

# Set it to 1 to replay every scenario, which takes about a quarter of an hour.
SAMPLING = int(os.environ.get("ONCUE_SAMPLING", "20"))


class WithTheGeneratedRights(ClusterTest):
    def test_the_tour_and_the_scenarios(self):
        rights = self.cluster.apply_manifests()
        self.cluster.apply(REQUEST_DEFINITION)
        for configuration in ["default"] if SAMPLING > 1 else ["default", "fair", "resources", "timers"]:
            replica = self.lead(rights, "--config", CONFORMANCE / "configs" / f"{configuration}.yaml")
            if configuration == "default":
                tour = subprocess.run([CONFORMANCE / "kubectl-tour", self.cluster.kubeconfig], capture_output=True)
                self.assertEqual(tour.stdout.decode(), "48 passed, 0 failed\n")
            with self.subTest(configuration):
                self.replay(configuration)
            self.assertEqual(replica.stop(), 0)
            self.assertEqual([line for line in replica.log if "cannot " in line and "forbidden" in line], [])

    def replay(self, configuration):
        files = self.scenario_files(configuration)
        skipped = self.all_but_one_in(SAMPLING, files)
        self.finish_replay(self.start_replay(self.cluster, files, "--parallel", "16", skipping=skipped))

    def test_a_missing_right_is_named_and_a_late_definition_is_picked_up(self):
        rights = self.cluster.apply_manifests()
        role = self.cluster.kubectl("get", "clusterrole/oncue", "-o", "json")
        self.cluster.kubectl("replace", "-f", "-", text=role.replace('"runtimeclasses"', '"nothing"'))
        replica = self.attach(rights)
        self.assertIn('cannot list resource "runtimeclasses"', replica.until_it_says("runtimeclasses"))
        self.cluster.kubectl("patch", "clusterrole/oncue", "-p", json.dumps({"rules": json.loads(role)["rules"]}))
        self.cluster.until_accepted("POST", "/apis/batch/v1/namespaces/default/jobs", job("one"))
        parameters = {"apiGroup": "kueue.x-k8s.io", "kind": "ProvisioningRequestConfig", "name": "cloud"}
        self.cluster.apply(
            kueue_object("ProvisioningRequestConfig", "cloud", {"provisioningClassName": "example.com"}),
            kueue_object("AdmissionCheck", "cloud",
                         {"controllerName": "kueue.x-k8s.io/provisioning-request", "parameters": parameters}),
            *queues(1, admissionChecksStrategy={"admissionChecks": [{"name": "cloud"}]}))
        replica.until_it_says("QuotaReserved")
        self.cluster.apply(REQUEST_DEFINITION)
        self.cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        (name,) = self.cluster.until("ProvisioningRequest", bool)
        done = {"status": {"conditions": [{"type": "Provisioned", "status": "True", "reason": "Done"}]}}
        self.cluster.client.call("PATCH", path("ProvisioningRequest", "default", name, "status"), done)
        replica.until_it_says("Started")


class WithInstall(ClusterTest):
    def test_pods_appear_only_after_admission_and_go_on_eviction(self):
        self.lead(self.cluster.kubeconfig, "--install")
        self.cluster.start("kube-controller-manager", f"--kubeconfig={self.cluster.kubeconfig}", "--secure-port=0",
                           "--leader-elect=false", "--controllers=job-controller,garbage-collector-controller")
        self.cluster.apply(*queues(1, stopPolicy="Hold"), job("one"))
        self.cluster.until("Job", lambda jobs: is_true(jobs["one"], "Suspended"))
        self.assertEqual(self.cluster.kubectl("get", "pods", "-o", "name"), "")
        self.cluster.apply(*queues(1))
        self.cluster.until("Pod", bool)
        self.cluster.apply(*queues(1, stopPolicy="HoldAndDrain"))
        self.cluster.until("Pod", lambda pods: not pods)
        self.cluster.until("Workload", lambda all: not any(is_true(each, "QuotaReserved") for each in all.values()))
        self.cluster.apply(*queues(1))
        self.cluster.until("Pod", bool)
        self.cluster.kubectl("delete", "job/one")
        self.cluster.until("Workload", lambda workloads: not workloads)

    def test_v1beta1_is_converted_with_a_given_certificate(self):
        certificate, _ = make_certificate(self.folder / "given")
        (self.folder / "given" / "ca.crt").write_bytes(certificate.read_bytes())
        settings = {"internalCertManagement": {"enable": False}, "webhook": {"certDir": str(self.folder / "given")}}
        self.lead(self.cluster.kubeconfig, "--install", "--config", self.configuration(settings))
        self.cluster.apply(*queues(1, "v1beta1", cohort="all", flavorFungibility={"whenCanPreempt": "Preempt"}))
        self.assertEqual(self.cluster.kubectl("get", "cq/main", "-o", "jsonpath={.spec.cohortName} {..whenCanPreempt}"),
                         "all MayStopSearch")
        self.assertEqual(self.cluster.kubectl("get", "clusterqueue.v1beta1.kueue.x-k8s.io/main", "-o",
                                              "jsonpath={.spec.cohort}"), "all")

    def test_what_is_already_there_is_kept_or_reported(self):
        definition = json.loads(json.dumps(REQUEST_DEFINITION).replace("autoscaling", "kueue").replace(
            "provisioningrequests", "multikueueconfigs").replace("ProvisioningRequest", "MultiKueueConfig"))
        definition["metadata"]["annotations"] = {"api-approved.kubernetes.io": "unapproved"}
        definition["spec"]["scope"] = "Cluster"
        definition["spec"]["versions"][0]["name"] = "v1beta2"
        definition["spec"]["versions"].append(definition["spec"]["versions"][0] | {"name": "v9", "storage": False})
        leftover = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
                    "metadata": {"name": "kueue-mutating-webhook-configuration"},
                    "webhooks": [{"name": "mworkload.kb.io", "admissionReviewVersions": ["v1"], "sideEffects": "None",
                                  "clientConfig": {"service": {"namespace": "kueue-system", "name": "gone"}}}]}
        self.cluster.apply(definition, leftover)
        self.cluster.until_accepted("POST", "/apis/kueue.x-k8s.io/v1beta2/multikueueconfigs", kueue_object(
            "MultiKueueConfig", "far", {"quotaManagement": "Automated", "future": "kept"}))
        refused = subprocess.run([ONCUE, "attach", "--kubeconfig", self.cluster.kubeconfig, "--install"],
                                 capture_output=True, text=True)
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stderr, "(?s)MultiKueueConfig far: its quotaManagement.*--ignore-unsupported")
        self.assertEqual(len(self.cluster.kubectl("get", "crd", "-o", "name").split()), 1)

        replica = self.attach(self.cluster.kubeconfig, "--install", "--ignore-unsupported")
        replica.until_it_says("deleted mutatingwebhookconfigurations kueue-mutating")
        self.assertEqual(self.cluster.kubectl("get", "crd/multikueueconfigs.kueue.x-k8s.io", "-o",
                                              "jsonpath={.spec.versions[*].name}"), "v1beta2 v9 v1beta1")
        self.assertEqual(self.cluster.kubectl("get", "multikueueconfigs.v1beta2.kueue.x-k8s.io/far", "-o",
                                              "jsonpath={.spec.future}"), "kept")

    def test_the_stores_protocol_holds_on_the_real_server_and_on_the_mock(self):
        self.lead(self.cluster.kubeconfig, "--install").stop()
        self.cluster.kubectl("delete", "validatingwebhookconfiguration/oncue", "mutatingwebhookconfiguration/oncue")
        self.cluster.kubectl("patch", "crd/workloads.kueue.x-k8s.io", "--type=merge", "-p",
                             '{"spec": {"conversion": {"strategy": "None", "webhook": null}}}')
        for kubeconfig in self.cluster.kubeconfig, self.serve().kubeconfig:
            program = os.path.join(os.path.dirname(ONCUE), "oncue_actors_stores_tests")
            result = subprocess.run([program], capture_output=True,
                                    text=True, env=os.environ | {"ONCUE_TEST_KUBECONFIG": str(kubeconfig)})
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)


main(needs=TOOLS + ["kube-controller-manager"])
