import json
import subprocess

from plane import CONFORMANCE, ROOT, PlaneTest, main


class Kubectl(PlaneTest):
    def kubectl(self, *arguments, text=None):
        command = ["kubectl", "--kubeconfig", self.data / "kubeconfig", "--cache-dir", self.folder / "cache"]
        result = subprocess.run([*command, *arguments], input=text, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def test_the_tour(self):
        result = subprocess.run([CONFORMANCE / "kubectl-tour", self.serve().kubeconfig], capture_output=True, text=True)
        self.assertEqual(result.stdout, "48 passed, 0 failed\n")

    def test_the_readme_commands(self):
        self.serve("-f", ROOT / "config" / "demo" / "queues.yaml", "--play")
        job = self.kubectl("create", "-f", ROOT / "config" / "job.yaml", "-o", "name").strip()
        self.kubectl("wait", "--for=jsonpath={.status.ready}=2", job)
        self.assertRegex(self.kubectl("get", "workloads"), r"job-sample-\S+ +research +research +True")

    def test_a_list_as_kubectl_prints_it_can_be_applied(self):
        self.serve("-f", ROOT / "config" / "demo" / "queues.yaml")
        listing = json.loads(self.kubectl("get", "localqueues", "-o", "json"))
        for item in listing["items"]:
            item["metadata"] = {"name": item["metadata"]["name"] + "-copy"}
        self.assertIn("research-copy created", self.kubectl("apply", "-f", "-", text=json.dumps(listing)))


main(needs=["kubectl"])
