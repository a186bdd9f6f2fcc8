"""What `attach` checks before it takes a cluster over, shadow mode, and the commands that take oncue away."""
import contextlib
import http.client
import json
import re
import ssl
import subprocess

import browser
import kueue
from cluster import SHORT_LEASE, TOOLS, ClusterTest, free_port, job, kueue_object, queues
from plane import ONCUE, main, oncue

VISIBILITY = "apiservice/v1beta2.visibility.kueue.x-k8s.io"


def config_map(namespace, settings):
    text = json.dumps({"apiVersion": "config.kueue.x-k8s.io/v1beta1", "kind": "Configuration"} | settings)
    return {"apiVersion": "v1", "kind": "ConfigMap", "data": {"controller_manager_config.yaml": text},
            "metadata": {"name": "kueue-manager-config", "namespace": namespace}}


def namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def condition(name):
    return {"type": name, "status": "True", "reason": name, "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}


class BesideKueue(ClusterTest):
    def setUp(self):
        """Leaves the cluster as a stopped Kueue would: the Job "first" runs, and "second" waits."""
        super().setUp()
        first = self.lead(self.cluster.kubeconfig, "--install")
        running = job("first")
        running["spec"] |= {"parallelism": 1, "completions": 2}
        self.cluster.apply(*queues(1), running)
        self.cluster.until("Job", lambda jobs: not jobs["first"]["spec"]["suspend"])
        self.cluster.apply(job("second"))
        self.cluster.until("Workload", lambda all: len(all) == 2)
        first.stop()
        self.run_oncue("uninstall")

    def run_oncue(self, *arguments, code=0):
        return oncue(*arguments, "--kubeconfig", self.cluster.kubeconfig, code=code)

    def get(self, name, field, *options):
        return self.cluster.kubectl("get", name, "-o", f"jsonpath={{{field}}}", *options)

    def set_status(self, name, **status):
        self.cluster.kubectl("patch", name, "--subresource=status", "--type=merge",
                             "-p", json.dumps({"status": status}))

    def outgrow_workload(self):
        self.cluster.kubectl("patch", "job/first", "-p", '{"spec": {"parallelism": 2}}')

    def test_what_a_take_over_would_stop_is_listed_and_refused(self):
        self.outgrow_workload()
        self.cluster.apply(*kueue.idle_objects())
        self.assertIn("give --install", self.run_oncue("attach", "--take-over", "--allow-disruption", code=1))
        said = self.run_oncue("attach", "--install", "--take-over", code=1)
        self.assertRegex(said, "(?s)Job default/first would be stopped: Its Workload no longer.*--allow-disruption")
        self.assertEqual(self.get(kueue.DEPLOYMENT, ".spec.replicas", "-n", kueue.NAMESPACE), "2")
        self.assertEqual(self.get("job/first", ".spec.suspend"), "false")
        self.assertNotIn("oncue", self.cluster.kubectl("get", "mutatingwebhookconfigurations,configmaps", "-A"))

        replica = self.attach(self.cluster.kubeconfig, "--install", "--take-over", "--allow-disruption")
        replica.until_it_says("scaled Kueue's Deployment kueue-system/kueue-controller-manager to 0")
        self.cluster.until("Job", lambda jobs: jobs["first"]["spec"]["suspend"])

    def test_it_keeps_kueues_configuration_and_lease_in_another_namespace(self):
        self.attach(self.cluster.kubeconfig, "--shadow").until_it_says("using the default Configuration")
        moved = json.loads(json.dumps(kueue.idle_objects()).replace("kueue-system", "theirs"))
        lease = {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
                 "metadata": {"name": "custom", "namespace": "theirs"},
                 "spec": {"holderIdentity": "kueue-1", "leaseDurationSeconds": 3600}}
        settings = {"leaderElection": SHORT_LEASE["leaderElection"] | {"resourceName": "custom", "leaderElect": True},
                    "integrations": {"frameworks": ["batch/job", "pod"]}}
        # A user's own ConfigMap of that name must count for nothing.
        self.cluster.apply(namespace("theirs"), *moved[1:], config_map("theirs", settings), lease,
                           config_map("default", {"manageJobsWithoutQueueName": True}))
        self.cluster.kubectl("apply", "--server-side", "-f", "-", text=oncue("manifests", "--take-over", "-n", "ours"))
        replica = self.attach(self.cluster.kubeconfig)
        replica.until_it_says("using Kueue's Configuration, from ConfigMap theirs/kueue-manager-config")
        replica.until_it_says("standing by until Kueue has stopped")
        self.cluster.kubectl("scale", "-n", "theirs", kueue.DEPLOYMENT, "--replicas=0")
        self.assertEqual(self.get("mutatingwebhookconfiguration/oncue", ".webhooks[0].rules"), "")
        self.cluster.kubectl("patch", "-n", "theirs", "lease/custom", "-p", '{"spec": {"holderIdentity": ""}}')
        replica.until_it_says("deleted validatingwebhookconfigurations kueue-validating")
        self.assertRegex(self.get("lease/custom", ".spec.holderIdentity", "-n", "theirs"), "^oncue_")
        self.assertRegex(self.get("mutatingwebhookconfiguration/oncue", ".webhooks[0]"), '"theirs".*"pods"')

        self.assertIn("run `oncue rollback`", self.attach(self.cluster.kubeconfig, "--shadow").until_it_says("error"))
        self.cluster.kubectl("delete", "-n", "theirs", "lease/custom", "cm/kueue-manager-config", kueue.DEPLOYMENT)
        replica.until_it_says("lost the lease")
        replica.until_it_says("leading")
        replica.stop()
        self.assertIn("Deployment in namespace theirs is gone", self.run_oncue("rollback", code=1))
        again = self.attach(self.cluster.kubeconfig)
        again.until_it_says("using Kueue's Configuration, from ConfigMap ours/oncue-takeover")
        again.until_it_says("leading")

    def test_a_manager_is_taken_over_only_if_oncue_can_read_its_kubeconfigs(self):
        source = {"clusterSource": {"kubeConfig": {"location": "far"}}}
        self.cluster.apply(*kueue.idle_objects(), kueue_object("MultiKueueCluster", "far", source), kueue_object(
            "AdmissionCheck", "workers", {"controllerName": "kueue.x-k8s.io/multikueue"}))
        self.set_status("multikueuecluster/far", conditions=[condition("Active")])

        def refusal(*options):
            rights = self.cluster.apply_manifests("--take-over", *options)
            return oncue("attach", "--take-over", "--kubeconfig", rights, code=1)

        self.assertRegex(refusal(), "MultiKueueCluster far: oncue may not read Secret kueue-system/far.*--multikueue")
        self.assertIn("MultiKueueCluster far: there is no Secret kueue-system/far", refusal("--multikueue"))
        self.assertEqual(self.get(kueue.DEPLOYMENT, ".spec.replicas", "-n", kueue.NAMESPACE), "2")
        self.cluster.kubectl("create", "secret", "generic", "far", "-n", kueue.NAMESPACE, "--from-literal=kubeconfig=x")
        rights = self.cluster.apply_manifests("--take-over", "--multikueue-secret", "far")
        self.attach(rights, "--take-over").until_it_says("taking over from Kueue")

    def test_a_rollback_hands_dispatched_workloads_back(self):
        """Kueue runs outside the cluster here, so that the rollback does not wait for it."""
        theirs = {"clientConfig": {"url": "https://127.0.0.1:1/"}}
        self.cluster.apply(*(each | {"webhooks": [each["webhooks"][0] | theirs]} for each in kueue.idle_objects()[2:]))
        definition = "crd/multikueueclusters.kueue.x-k8s.io"
        conversion = {"strategy": "Webhook", "webhook": theirs | {"conversionReviewVersions": ["v1"]}}
        self.cluster.kubectl("patch", definition, "--type=merge", "-p",
                             json.dumps({"metadata": {"labels": None}, "spec": {"conversion": conversion}}))
        replica = self.attach(self.cluster.kubeconfig, "--install")
        replica.until_it_says("deleted validatingwebhookconfigurations kueue-validating")
        replica.stop()
        self.cluster.kubectl("delete", "validatingwebhookconfiguration/oncue")
        running, evicted = self.cluster.kubectl("get", "workloads", "-o", "name").split()
        self.set_status(running, clusterName="far", conditions=[condition("Fenced")])
        self.set_status(evicted, clusterName="far", conditions=[condition("Evicted")])
        self.assertRegex(self.run_oncue("uninstall", "--dry-run"),
                         r"(?s)on worker clusters.*\(2\):.*renews their leases \(1\):\n  Job default/first")

        result = subprocess.run([ONCUE, "rollback", "--kubeconfig", self.cluster.kubeconfig],
                                capture_output=True, text=True, check=True)
        self.assertRegex(result.stderr, "does not renew the leases.* 1 job, such as Job default/first")
        self.assertEqual([self.get(each, ".status.clusterName") for each in (running, evicted)], ["far", ""])
        self.assertEqual(self.get(definition, ".spec.conversion.webhook.clientConfig.url"), "https://127.0.0.1:1/")

    def test_shadow_mode_reports_with_only_its_own_rights(self):
        self.outgrow_workload()
        self.cluster.apply(*kueue.idle_objects(), kueue_object(
            "MultiKueueCluster", "far", {"clusterSource": {"clusterProfileRef": {"name": "far"}}}))
        rights = self.cluster.apply_manifests("--shadow")
        everything = "get", "jobs,workloads,clusterqueues,leases,events", "-o", "json"
        before = self.cluster.kubectl(*everything)
        shadow = self.attach(rights, "--shadow", "--lasting-after", "1s")
        url = re.search(r"(https://\S*)/dashboard/", shadow.until_it_says("shadowing"))[1]
        shadow.until_it_says("A take-over is not safe: it would stop 1 running job, and oncue cannot serve 1 object.")

        token = json.loads(self.cluster.kubeconfig.read_text())["users"][0]["user"]["token"]
        page = browser.Browser()
        self.addCleanup(page.close)
        page.open(url.replace("//", f"//anyone:{token}@") + "/dashboard")
        page.until_it_shows("a take-over would stop it: Its Workload no longer matches it")
        page.until_it_shows("A take-over is not safe")
        self.assertEqual(page.errors(), [])
        metrics = page.value_of(f"fetch('{url}/metrics', {{headers: {{Authorization: 'Bearer {token}'}}}})"
                                ".then(response => response.text())")
        self.assertIn('oncue_shadow_differences{duration="lasting",kind="disruption"} 1', metrics)
        self.assertIn("oncue_shadow_takeover_safe 0", metrics)
        self.assertNotIn("kueue_", metrics)

        self.assertEqual(shadow.stop(), 0)
        self.assertRegex("".join(shadow.log[-3:]), r"(?s)Job default/first.*Cluster far.*not safe: [^\n]*\n$")
        self.assertEqual([line for line in shadow.log if "forbidden" in line], [])
        self.assertEqual(before, self.cluster.kubectl(*everything))

        self.assertIn("needs the queues", self.run_oncue("uninstall", "--delete-queues", code=1))
        self.assertIn("left alone", self.run_oncue("uninstall"))
        self.assertNotIn("oncue", self.cluster.kubectl("get", "clusterroles,deployments", "-A"))
        self.cluster.kubectl("get", "-n", kueue.NAMESPACE, kueue.DEPLOYMENT, "configmap/kueue-manager-config")


class Installed(ClusterTest):
    def test_the_manifests_apply_twice_and_uninstall_deletes_queues_only_if_asked(self):
        settings = self.configuration(SHORT_LEASE | {"integrations": {"frameworks": ["batch/job", "pod"]}})
        replica = self.lead(self.cluster.apply_manifests("--config", settings), "--config", settings)
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": job("gated")["metadata"],
               "spec": job("gated", 9)["spec"]["template"]["spec"]}
        self.cluster.apply(*queues(1), job("large", 9), pod)
        self.cluster.until("Workload", lambda all: len(all) == 2)
        self.cluster.until("ClusterQueue", lambda all: all["main"]["metadata"].get("finalizers"))
        replica.stop()
        self.cluster.apply_manifests("--config", settings)

        options = "uninstall", "--kubeconfig", self.cluster.kubeconfig
        self.assertRegex(oncue(*options, "--dry-run"),
                         r"(?s)stay suspended.*Job default/large.*at once.*Pod default/gated")
        self.assertIn("installed in namespace kueue-system", oncue(*options, "-n", "other", code=1))
        self.cluster.kubectl("create", "serviceaccount", "reader")
        self.cluster.kubectl("create", "clusterrole", "reader", "--verb=get,list", "--resource=*.*")
        self.cluster.kubectl("create", "clusterrolebinding", "reader", "--clusterrole=reader",
                             "--serviceaccount=default:reader")
        reader = self.cluster.kubeconfig_for("reader", self.cluster.kubectl("create", "token", "reader").strip())
        self.assertIn("nothing was changed", oncue("uninstall", "--kubeconfig", reader, code=1))
        self.cluster.kubectl("get", "mutatingwebhookconfiguration/oncue")
        oncue(*options)
        self.assertEqual(self.cluster.kubectl("get", "pods,workloads,clusterqueues,resourceflavors", "-o",
                                              "jsonpath={..finalizers}{.items[*].spec.schedulingGates}"), "")
        self.cluster.kubectl("get", "clusterqueue/main", "namespace/kueue-system")
        self.cluster.apply_manifests("--config", settings)
        self.assertIn("Pod default/gated would be stopped", oncue("attach", *options[1:], "--config", settings, code=1))
        oncue(*options, "--delete-queues")
        self.cluster.kubectl("wait", "--for=delete", "crd", "--all", "--timeout=60s")

    def test_it_runs_on_the_definitions_and_rights_of_a_release_without_multikueue(self):
        rights = self.cluster.apply_manifests()
        role = self.cluster.kubectl("get", "clusterrole/oncue", "-o", "json")
        self.cluster.kubectl("replace", "-f", "-", text=role.replace("multikueue", "nothing"))
        self.cluster.kubectl("delete", "crd", "multikueueclusters.kueue.x-k8s.io", "multikueueconfigs.kueue.x-k8s.io")
        self.lead(rights)
        self.cluster.apply(*queues(1), job("first"))
        self.cluster.until("Job", lambda jobs: not jobs["first"]["spec"]["suspend"])

    def test_a_failed_read_of_the_front_proxy_changes_nothing(self):
        rights = self.cluster.apply_manifests()
        first = self.lead(self.cluster.kubeconfig)
        first.until_it_says("applied apiservices v1beta2")
        first.stop()
        role = self.cluster.kubectl("get", "clusterrole/oncue", "-o", "json")
        self.cluster.kubectl("replace", "-f", "-", text=role.replace("extension-apiserver-authentication", "nothing"))
        port = free_port()
        replica = self.attach(rights, "--webhook-listen", f"127.0.0.1:{port}")
        replica.until_it_says("the visibility API stays as it is")
        replica.until_it_says("leading")
        # Until the allowed names are known, not even the front proxy's certificate is trusted.
        tls = ssl._create_unverified_context()
        tls.load_cert_chain(*self.cluster.proxy)
        with contextlib.closing(http.client.HTTPSConnection("127.0.0.1", port, context=tls)) as server:
            server.request("GET", "/apis/visibility.kueue.x-k8s.io/v1beta2")
            self.assertEqual(server.getresponse().status, 401)
        # It finishes the maintenance that it began as the leader.
        self.assertEqual(replica.stop(), 0)
        self.cluster.kubectl("get", VISIBILITY)


main(needs=TOOLS + browser.TOOLS)
