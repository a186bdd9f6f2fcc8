"""Replaces a declared flavor with kubectl, as a platform engineer would."""
import json
import subprocess

from plane import ONCUE, ROOT, PlaneTest, is_true, main

EXAMPLE = ROOT / "config" / "topology"


class Sync(PlaneTest):
    def start(self):
        self.server = self.serve("--play", "-f", EXAMPLE / "nodes.yaml")

    def setUp(self):
        super().setUp()
        self.start()
        self.kubectl("apply", "-f", EXAMPLE / "declaration.yaml")
        self.until_in_step(generation=1)
        self.edited = self.folder / "edited.yaml"
        self.edited.write_text((EXAMPLE / "declaration.yaml").read_text().replace("      topologyName: racks\n", ""))

    def run_against_server(self, *command):
        result = subprocess.run([*command, "--kubeconfig", self.server.kubeconfig], capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def kubectl(self, *arguments):
        return self.run_against_server("kubectl", "--cache-dir", self.folder / "cache", *arguments)

    def plan(self):
        return self.run_against_server(ONCUE, "sync", "--dry-run", "-f", self.edited)

    def until_status(self, field, value):
        self.kubectl("wait", "kaiwoqueueconfig/kaiwo", "--for", f"jsonpath={{.status.{field}}}={value}")

    def until_in_step(self, generation):
        self.until_status("conditions[0].observedGeneration", generation)
        self.until_status("status", "READY")
        self.kubectl("wait", "resourceflavor/gpu", "--for", "jsonpath={.metadata.finalizers[0]}")
        self.kubectl("wait", "clusterqueue/training", "localqueue/training", "--for", "condition=Active")

    def assert_replaced(self):
        self.until_in_step(generation=2)
        flavor = json.loads(self.kubectl("get", "resourceflavor/gpu", "-o", "json"))
        self.assertEqual(flavor["spec"], {"nodeLabels": {"example.com/pool": "gpu", "kaiwo/worker": "true"}})
        self.assertNotIn("deletionTimestamp", flavor["metadata"])
        self.assertEqual(self.plan(), "Nothing to do: all is as declared.\n")

    def test_with_nothing_running(self):
        self.kubectl("apply", "-f", self.edited)
        self.assert_replaced()

    def test_with_a_job_running_and_a_kill_meanwhile(self):
        self.kubectl("apply", "-f", EXAMPLE / "job.yaml")
        pods = self.server.until("Pod", lambda all: [pod["status"]["phase"] for pod in all.values()] == ["Running"] * 4)
        self.assertEqual([pods[name]["spec"]["nodeName"] for name in sorted(pods)], ["b1", "b1", "b2", "b2"])
        self.assertRegex(self.plan(), "^REPLACE ResourceFlavor gpu, because its topologyName cannot change\n"
                                      "  waits for Workload default/job-gang-")
        self.kubectl("apply", "-f", self.edited)
        self.until_status("conditions[0].reason", "Waiting")
        self.server.stop(kill=True)
        self.start()
        self.assertTrue(is_true(self.server.items("Workload")[0], "Admitted"))
        self.kubectl("delete", "job/gang")
        self.assert_replaced()


main(needs=["kubectl"])
