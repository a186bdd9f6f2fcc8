import http.client
import itertools
import os
import threading

from plane import PlaneTest, main, path

QUOTA = 100
WRITERS = 6


def workload(name):
    pod = {"spec": {"containers": [{"name": "main", "resources": {"requests": {"cpu": "1"}}}]}}
    return {"metadata": {"name": name}, "spec": {"queueName": "main", "podSets": [{"template": pod}]}}


def admitted(item):
    return any(c["type"] == "Admitted" and c["status"] == "True" for c in item.get("status", {}).get("conditions", []))


class Kill(PlaneTest):
    def write_until_killed(self, server, round, acknowledged, seen_admitted):
        enough = threading.Event()
        target = len(acknowledged) + 40 + 17 * round

        def write(writer):
            for count in itertools.count():
                name = f"w-{round}-{writer}-{count}"
                if server.client.call("POST", path("Workload", "default"), workload(name))[0] == 201:
                    acknowledged.add(name)
                if len(acknowledged) >= target:
                    enough.set()

        def follow():
            for event in server.client.watch("Workload", "0"):
                if admitted(event["object"]):
                    seen_admitted.add(event["object"]["metadata"]["name"])

        def until_it_dies(work, *arguments):
            try:
                work(*arguments)
            except (OSError, ValueError, http.client.HTTPException):
                pass

        threads = [threading.Thread(target=until_it_dies, args=(write, writer)) for writer in range(WRITERS)]
        threads.append(threading.Thread(target=until_it_dies, args=(follow,)))
        for thread in threads:
            thread.start()
        enough.wait()
        server.stop(kill=True)
        for thread in threads:
            thread.join()

    def test_every_acknowledged_write_survives_and_admitted_work_is_counted_once(self):
        server = self.serve()
        quota = [{"name": "standard", "resources": [{"name": "cpu", "nominalQuota": QUOTA}]}]
        for kind, name, spec in (
                ("ResourceFlavor", "standard", {}), ("LocalQueue", "main", {"clusterQueue": "main"}),
                ("ClusterQueue", "main", {"namespaceSelector": {},
                                          "resourceGroups": [{"coveredResources": ["cpu"], "flavors": quota}]})):
            server.client.call("POST", path(kind, "default"), {"metadata": {"name": name}, "spec": spec})

        acknowledged, seen_admitted = set(), set()
        rounds = int(os.environ.get("KILL_ROUNDS", 8))
        for round in range(rounds):
            self.write_until_killed(server, round, acknowledged, seen_admitted)
            server = self.serve()
            stored = {item["metadata"]["name"]: item for item in server.items("Workload")}
            running = {name for name, item in stored.items() if admitted(item)}
            self.assertEqual(acknowledged - stored.keys(), set())
            self.assertEqual(seen_admitted - running, set())
            self.assertLessEqual(len(running), QUOTA)

        waiting = len(stored) - QUOTA
        queues = server.until("ClusterQueue", lambda seen: seen["main"]["status"]["pendingWorkloads"] == waiting)
        status = queues["main"]["status"]
        self.assertEqual(status["admittedWorkloads"], QUOTA)
        self.assertEqual(status["flavorsReservation"][0]["resources"][0]["total"], str(QUOTA))
        print(f"{rounds} kills, {len(acknowledged)} acknowledged writes, none lost")


main()
