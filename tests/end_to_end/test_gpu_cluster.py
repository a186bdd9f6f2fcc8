"""Checks that the example cluster does what the manual's task pages say."""
import json

from plane import ROOT, PlaneTest, is_true, main, oncue

EXAMPLE = ROOT / "config" / "gpu-cluster"
TAINT = "example.com/maintenance:NoSchedule"


def nodes_of(job, pods):
    return sorted(pod["spec"]["nodeName"] for name, pod in pods.items()
                  if name.startswith(job) and pod["status"].get("phase") == "Running")


def workload_of(job, workloads):
    return next((each for name, each in workloads.items() if name.startswith(f"job-{job}-")), {})


def condition(workload, name):
    return next((each for each in workload.get("status", {}).get("conditions", []) if each["type"] == name), {})


def evictions(workload):
    return [each["reason"] for each in workload["status"].get("schedulingStats", {}).get("evictions", [])]


class GpuCluster(PlaneTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve("--play", "--config", EXAMPLE / "configuration.yaml",
                                 "-f", EXAMPLE / "nodes.yaml", "-f", EXAMPLE / "queues")
        self.kubectl = self.server.kubectl
        self.submit("pretrain")
        self.until_on("pretrain", "r1-n1", "r1-n2")

    def submit(self, job):
        self.kubectl("create", "-f", EXAMPLE / "jobs" / f"{job}.yaml")

    def until_on(self, job, *nodes):
        return self.server.until("Pod", lambda pods: nodes_of(job, pods) == list(nodes))

    def until_workload(self, job, wanted):
        return workload_of(job, self.server.until("Workload", lambda all: wanted(workload_of(job, all))))

    def until_pending(self, job, words):
        return self.until_workload(job, lambda each: words in condition(each, "QuotaReserved").get("message", ""))

    def admitted(self, job):
        return self.until_workload(job, lambda each: is_true(each, "Admitted"))

    def until_borrowed(self, queue, h100s):
        self.kubectl("wait", f"clusterqueue/{queue}", "--for",
                     f"jsonpath={{.status.flavorsUsage[?(@.name=='h100')].resources[0].borrowed}}={h100s}")

    def drain(self, *nodes):
        self.kubectl("taint", "node", *nodes, TAINT, "--overwrite")
        self.kubectl("drain", *nodes, "--ignore-daemonsets")

    def test_the_files_have_no_warning(self):
        oncue("check", "--strict", "-f", EXAMPLE, EXAMPLE / "queues", EXAMPLE / "jobs")

    def test_a_gang_takes_a_rack_with_room_for_all_its_pods(self):
        second = (EXAMPLE / "jobs" / "pretrain.yaml").read_text().replace("name: pretrain", "name: second")
        self.kubectl("create", "-f", "-", text=second)
        self.until_on("second", "r2-n1", "r2-n2")
        self.kubectl("create", "-f", "-", text=second.replace("name: second", "name: third"))
        self.until_pending("third", "no room on its nodes for 2 pod(s)")

    def test_a_team_borrows_and_the_owner_reclaims(self):
        self.submit("sweep")
        self.until_on("sweep", "r1-n3", "r2-n1", "r2-n2", "r2-n3")
        self.until_borrowed("vision", 16)

        self.submit("finetune")
        self.admitted("finetune")
        self.until_on("sweep")
        self.assertEqual(evictions(self.until_pending("sweep", "insufficient unused quota")), ["Preempted"])
        self.assertEqual(evictions(self.admitted("pretrain")), [])
        answer = oncue("explain", "job/sweep", "-n", "vision", "--kubeconfig", self.server.kubeconfig)
        quoted = (ROOT / "docs" / "explain.md").read_text().split("```text\n")[1].split("```")[0]
        self.assertLessEqual(set(quoted.splitlines()), set(answer.splitlines()))

        self.kubectl("delete", "job/finetune", "-n", "speech")
        self.admitted("sweep")

    def test_a_stopped_queue_admits_nothing_and_a_drained_one_evicts(self):
        def stop(queue, policy):
            self.kubectl("patch", "clusterqueue", queue, "--type=merge", "-p",
                         json.dumps({"spec": {"stopPolicy": policy}}))

        stop("speech", "Hold")
        self.submit("finetune")
        self.until_pending("finetune", "it is stopped")
        stop("language", "HoldAndDrain")
        self.assertEqual(evictions(self.until_pending("pretrain", "it is stopped")), ["ClusterQueueStopped"])
        stop("language", "None")
        self.until_on("pretrain", "r1-n1", "r1-n2")

    def test_a_drained_node_is_replaced_within_the_rack(self):
        before = self.until_on("pretrain", "r1-n1", "r1-n2")
        self.drain("r1-n1")
        after = self.until_on("pretrain", "r1-n2", "r1-n3")
        kept = [pod["spec"]["nodeName"] for name, pod in after.items()
                if name in before and before[name]["metadata"]["uid"] == pod["metadata"]["uid"]]
        self.assertEqual(kept, ["r1-n2"])
        self.assertEqual(evictions(self.admitted("pretrain")), [])

    def test_a_cordoned_rack_keeps_its_work_and_gets_no_more(self):
        self.kubectl("cordon", "-l", "example.com/rack=r1")
        self.submit("finetune")
        self.assertEqual(nodes_of("pretrain", self.until_on("finetune", "r2-n1")), ["r1-n1", "r1-n2"])

    def test_a_drained_rack_loses_its_gang_and_gets_no_work_until_it_is_back(self):
        rack = "-l", "example.com/rack=r1"
        self.kubectl("cordon", *rack)
        self.drain("r1-n1")
        self.until_on("pretrain", "r2-n1", "r2-n2")
        self.assertEqual(evictions(self.admitted("pretrain")), ["NodeFailures"])

        self.drain(*rack)
        self.submit("sweep")
        self.until_pending("sweep", "no room on its nodes for 4 pod(s)")
        self.kubectl("taint", "node", *rack, TAINT + "-")
        self.kubectl("uncordon", *rack)
        self.until_on("sweep", "r1-n1", "r1-n2", "r1-n3", "r2-n3")


main(needs=["kubectl"])
