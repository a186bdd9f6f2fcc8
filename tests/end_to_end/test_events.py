"""Every admission of a burst gets its Events, even if oncue is stopped in the middle of it.

BURST sets the number of workloads on a real API server.
"""
import collections
import os
import urllib.parse
from concurrent.futures import ThreadPoolExecutor

from cluster import TOOLS, ClusterTest, job, kueue_object, queues
from plane import SANITIZED, PlaneTest, counts, is_true, main, path, until

RELEASE = {"spec": {"stopPolicy": "None"}}


def workload(number):
    pods = {"name": "main", "count": 1, "template": job("any")["spec"]["template"]}
    return kueue_object("Workload", f"w{number}", {"queueName": "main", "podSets": [pods]})


def listed(client, kind):
    items, token = [], ""
    while True:
        page = client.call("GET", f"{path(kind, 'default')}?limit=2000&continue={urllib.parse.quote(token)}")[1]
        items += page["items"]
        if not (token := page["metadata"].get("continue")):
            return items


def until_admitted(client, count):
    page = client.call("GET", path("Workload", "default") + "?limit=1")[1]
    admitted = {each["metadata"]["name"] for each in listed(client, "Workload") if is_true(each, "Admitted")}
    events = client.watch("Workload", page["metadata"]["resourceVersion"])
    while len(admitted) < count:
        if is_true(item := next(events)["object"], "Admitted"):
            admitted.add(item["metadata"]["name"])


def release_a_burst(client, count):
    for each in queues(count, stopPolicy="Hold"):
        assert client.call("POST", path(each["kind"], "default"), each)[0] == 201
    with ThreadPoolExecutor(8) as pool:
        codes = set(pool.map(lambda n: client.call("POST", path("Workload", "default"), workload(n))[0], range(count)))
    assert codes == {201}, codes
    until(client, "ClusterQueue", counts(pending=count))
    assert client.call("PATCH", path("ClusterQueue", name="main"), RELEASE)[0] == 200


class Checks:
    def assert_each_admission_has_its_events(self, client, at_least, log):
        admitted = [each["metadata"]["name"] for each in listed(client, "Workload") if is_true(each, "Admitted")]
        told = collections.defaultdict(list)
        for event in listed(client, "Event"):
            told[event["reason"]].append(event["involvedObject"]["name"])
        print(f"{self.id()}: {len(admitted)} admissions, and {len(told['Admitted'])} Events that tell of one")
        self.assertGreaterEqual(len(admitted), at_least)
        for reason in "QuotaReserved", "Admitted":
            self.assertEqual(sorted(told[reason]), sorted(admitted))
        self.assertNotIn("WriteRefused", told)
        self.assertNotIn("dropped", "".join(log))


class UnderServe(PlaneTest, Checks):
    def test_a_burst_and_a_stop_lose_no_event(self):
        count = 1000 if SANITIZED else 10_000
        first = self.serve()
        release_a_burst(first.client, count)
        until(first.client, "ClusterQueue", counts(pending=0))
        self.assertEqual(first.stop(), 0)
        second = self.serve()
        until_admitted(second.client, count)
        self.assertEqual(second.stop(), 0)
        self.assert_each_admission_has_its_events(self.serve().client, count, first.log + second.log)


class UnderAttach(ClusterTest, Checks):
    def test_a_stop_during_a_burst_loses_no_event(self):
        count = int(os.environ.get("BURST", 1000))
        reached = count if "BURST" in os.environ else count // 10
        replica = self.lead(self.cluster.apply_manifests())
        release_a_burst(self.cluster.client, count)
        until_admitted(self.cluster.client, reached)
        self.assertEqual(replica.stop(), 0)
        self.assert_each_admission_has_its_events(self.cluster.client, reached, replica.log)


main(needs=TOOLS)
