"""Kinds of job other than Job on a real kube-apiserver, with the rights that `oncue manifests` gives."""
import json

from cluster import TOOLS, ClusterTest, definition, job, queues
from plane import ROOT, main

ALL_KINDS = ROOT / "config" / "all-kinds.yaml"
EXAMPLES = ROOT / "config" / "examples"


class OnACluster(ClusterTest):
    def start(self):
        self.replica = self.lead(self.cluster.apply_manifests("--config", ALL_KINDS), "--config", ALL_KINDS)
        self.cluster.apply(*queues(4))

    def until_pods(self, free, gated):
        def counted(pods):
            held = [bool(pod["spec"].get("schedulingGates")) for pod in pods.values()
                    if pod["metadata"]["namespace"] == "default"]
            return held.count(False) == free and held.count(True) == gated
        self.cluster.until("Pod", counted)
        self.cluster.until("ClusterQueue", lambda found: [
            each["resources"][0]["total"] for each in found["main"]["status"]["flavorsUsage"]] == [str(free)])

    def test_a_deployment_and_a_stateful_set_scale_within_quota(self):
        self.start()
        self.cluster.start("kube-controller-manager", f"--kubeconfig={self.cluster.kubeconfig}", "--leader-elect=false",
                           "--secure-port=0", "--controllers=deployment,replicaset,statefulset,garbagecollector")
        for kind, steps in ("deployment", [(6, 4, 2), (2, 2, 0), (4, 4, 0)]), ("statefulset", [
                (2, 2, 0), (4, 4, 0), (5, 0, 5), (0, 0, 0), (1, 1, 0)]):
            self.cluster.kubectl("create", "-f", EXAMPLES / f"{kind}.yaml")
            self.until_pods(3, 0)
            for replicas, free, gated in steps:
                self.cluster.kubectl("scale", f"{kind}/sample", f"--replicas={replicas}")
                self.until_pods(free, gated)
            self.cluster.kubectl("delete", f"{kind}/sample")
            self.until_pods(0, 0)
            self.cluster.until("Workload", lambda found: not found)
        self.assertEqual([line for line in self.replica.log if "forbidden" in line], [])

    def test_a_late_definition_and_a_pod_group_are_admitted_and_evicted(self):
        self.start()
        self.cluster.apply(definition("jobset.x-k8s.io/v1alpha2", "JobSet"))
        self.cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        made = json.loads(self.cluster.kubectl("create", "-f", EXAMPLES / "jobset.yaml", "-o", "json"))
        self.assertTrue(made["spec"]["suspend"])
        self.cluster.kubectl("wait", "--for=jsonpath={.spec.suspend}=false", "jobset/sample", "--timeout=60s")
        self.cluster.kubectl("create", "-f", EXAMPLES / "pod-group.yaml")
        (name,) = set(self.cluster.until("Workload", lambda found: len(found) == 2)) - {"sample"}
        self.cluster.kubectl("patch", "workload", name, "--type=merge", "-p", '{"spec": {"active": false}}')
        self.until_pods(3, 0)
        self.assertEqual(json.loads(self.cluster.kubectl("get", "jobset/sample", "-o", "json"))["spec"], made["spec"])
        self.cluster.kubectl("delete", "workload/sample", "--timeout=60s")
        self.until_pods(0, 0)
        self.assertEqual([line for line in self.replica.log if "forbidden" in line], [])

    def test_a_ray_service_has_one_cluster_and_an_eviction_deletes_it(self):
        self.cluster.apply(definition("ray.io/v1", "RayService"), definition("ray.io/v1", "RayCluster"))
        self.start()
        self.cluster.kubectl("create", "-f", EXAMPLES / "rayservice.yaml")
        service = json.loads(self.cluster.kubectl("wait", "--for=jsonpath={.spec.rayClusterConfig.suspend}=false",
                                                  "rayservice/sample", "--timeout=60s", "-o", "json"))
        self.assertEqual(service["spec"]["upgradeStrategy"], {"type": "None"})
        metadata = service["metadata"]
        owner = {"apiVersion": "ray.io/v1", "kind": "RayService", "name": "sample", "uid": metadata["uid"],
                 "controller": True}
        made = self.cluster.kubectl("create", "-f", "-", "-o", "json", text=json.dumps({
            "apiVersion": "ray.io/v1", "kind": "RayCluster", "spec": service["spec"]["rayClusterConfig"],
            "metadata": {field: metadata[field] for field in ("name", "labels", "annotations")}
            | {"ownerReferences": [owner]}}))
        self.assertFalse(json.loads(made)["spec"]["suspend"])
        self.cluster.kubectl("patch", "clusterqueue/main", "--type=merge", "-p",
                             '{"spec": {"stopPolicy": "HoldAndDrain"}}')
        self.cluster.kubectl("wait", "--for=delete", "raycluster/sample", "--timeout=60s")
        self.until_pods(0, 0)
        self.assertEqual([line for line in self.replica.log if "forbidden" in line], [])

    def test_a_kind_that_it_may_not_read_holds_up_no_other(self):
        replica = self.lead(self.cluster.apply_manifests(), "--config", ALL_KINDS)
        self.assertIn("ray.io/rayjob is left off", "".join(replica.log))
        self.cluster.apply(*queues(4), job("one"))
        replica.until_it_says("Started")


main(needs=TOOLS + ["kube-controller-manager"])
