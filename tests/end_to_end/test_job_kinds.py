"""Kinds of job other than Job, with kubectl on `oncue serve`."""
import json
import re

from cluster import definition, queues
from plane import ROOT, PlaneTest, counts, is_true, main, oncue

ALL_KINDS = ROOT / "config" / "all-kinds.yaml"
EXAMPLES = ROOT / "config" / "examples"


def gated(pods):
    return {name: bool(pod["spec"].get("schedulingGates")) for name, pod in pods.items()}


class OnServe(PlaneTest):
    def test_the_second_pod_stays_gated_until_the_first_has_succeeded(self):
        server = self.serve("--config", ALL_KINDS, "-f", self.manifests("queues", *queues(4)))
        pod = (EXAMPLES / "pod.yaml").read_text()
        server.kubectl("create", "-f", "-", text=pod.replace("sample", "first"))
        server.until("Pod", lambda found: gated(found) == {"first": False})
        server.kubectl("create", "-f", "-", text=pod.replace("sample", "second"))
        server.until("ClusterQueue", counts(pending=1))
        self.assertEqual(gated(server.until("Pod", bool)), {"first": False, "second": True})
        self.assertIn("Pod default/first", oncue("explain", "pod/second", "--kubeconfig", server.kubeconfig))
        server.kubectl("patch", "pod/first", "--subresource=status", "-p", '{"status": {"phase": "Succeeded"}}')
        server.until("Pod", lambda found: not gated(found)["second"])
        server.kubectl("delete", "pods", "--all", "--timeout=60s")
        server.until("Workload", lambda found: not found)

    def test_the_kind_that_the_manual_makes_up(self):
        description = self.folder / "render.yaml"
        description.write_text(re.search("```yaml\n(.*?)```", (ROOT / "docs" / "job-kinds.md").read_text(), re.S)[1])
        options = "--job-kind", description, "--play", "-f", self.manifests("queues", *queues(4))
        server = self.serve(*options)
        renders = definition("example.com/v1", "Render")
        renders["spec"]["names"]["shortNames"] = ["rd"]
        server.kubectl("apply", "-f", "-", text=json.dumps(renders))
        pods = {"spec": {"containers": [{"name": "main", "resources": {"requests": {"cpu": 1}}}]}}
        for name, time in ("first", "1h"), ("second", "1ms"):
            server.kubectl("apply", "-f", "-", text=json.dumps({
                "apiVersion": "example.com/v1", "kind": "Render",
                "metadata": {"name": name, "labels": {"kueue.x-k8s.io/queue-name": "main"},
                             "annotations": {"play.oncue/run-time": time}},
                "spec": {"director": pods, "farms": [{"name": "east", "machines": 2, "pods": pods}]}}))
        server.kubectl("wait", "--for=jsonpath={.status.phase}=Rendering", "render/first")
        self.assertEqual([(each["name"], each["count"]) for each in server.items("Workload")[0]["spec"]["podSets"]],
                         [("director", 1), ("east", 2)])
        self.assertIn("is running", oncue("explain", "rd/first", "--kubeconfig", server.kubeconfig))
        server.stop(kill=True)
        server = self.serve(*options)
        self.assertEqual(server.kubectl("get", "render/second", "-o", "jsonpath={.spec.paused}"), "true")
        server.kubectl("delete", "render/first")
        server.until("Workload", lambda found: [is_true(each, "Finished") for each in found.values()] == [True])
        self.assertIn("renders/finalizers", oncue("manifests", "--job-kind", description))

        description.write_text(description.read_text().replace("?? 1", "?? (1"))
        self.assertRegex(self.refused("--data", self.folder / "other", *options),
                         r'render.yaml: JobKind "example.com/render": podSets\[1\].count: expected \)')

    def test_a_definitions_schema_gives_defaults_and_refusals(self):
        server = self.serve()
        size = {"size": {"type": "integer", "default": 2, "minimum": 1}}
        schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": size}}}
        server.kubectl("apply", "-f", "-", text=json.dumps(definition("example.com/v1", "Box", schema)))
        server.kubectl("wait", "--for=condition=Established", "crd/boxs.example.com")
        route, box = "/apis/example.com/v1/namespaces/default/boxs", {"metadata": {"name": "one"}}
        self.assertIn("spec.size", server.client.call("POST", route, box | {"spec": {"size": 0}})[1]["message"])
        self.assertEqual(server.client.call("POST", route, box | {"spec": {"other": 1}})[1]["spec"], {"size": 2})
        clash = definition("example.com/v1", "Job")
        answer = server.client.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", clash)
        self.assertIn("serves jobs.batch already", answer[1]["message"])

    def test_kubectl_makes_and_scales_a_deployment(self):
        server = self.serve("--config", ALL_KINDS, "--play", "-f", self.manifests("queues", *queues(4)))
        server.kubectl("create", "deployment", "web", "--image=busybox", "--replicas=0")
        server.kubectl("set", "resources", "deployment/web", "--requests=cpu=2")
        server.kubectl("label", "deployment/web", "kueue.x-k8s.io/queue-name=main")
        server.kubectl("scale", "deployment/web", "--replicas=3")
        server.until("ClusterQueue", counts(pending=1, admitted=2))
        server.kubectl("wait", "--for=jsonpath={.status.readyReplicas}=2", "deployment/web")


main(needs=["kubectl"])
