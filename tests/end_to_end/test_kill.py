import http.client
import itertools
import os
import random
import threading

from cluster import queues
from plane import PlaneTest, counts, is_true, main, path
from spread import workload

QUOTA = 20
WRITERS = 6


def admitted(item):
    return is_true(item, "Admitted")


class Kill(PlaneTest):
    def write_until_killed(self, server, round, writes):
        """Some create workloads, and one deletes those that run, so that quota is changing hands at the kill."""
        enough = threading.Event()
        target = len(self.created) + writes

        def write(writer):
            for count in itertools.count():
                name = f"w-{round}-{writer}-{count}"
                if server.client.call("POST", path("Workload", "default"), workload(name))[0] == 201:
                    self.created.add(name)
                if len(self.created) >= target:
                    enough.set()

        def follow():
            running = set()
            for event in server.client.watch("Workload", "0"):
                name = event["object"]["metadata"]["name"]
                running.discard(name)
                if admitted(event["object"]) and event["type"] != "DELETED":
                    running.add(name)
                    self.seen_admitted.add(name)
                self.peak = max(self.peak, len(running))
                if len(running) == QUOTA and (victim := min(running)) not in self.doomed:
                    self.doomed.add(victim)
                    if server.client.call("DELETE", path("Workload", "default", victim))[0] == 200:
                        self.deleted.add(victim)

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
        server = self.serve("-f", self.manifests("queues", *queues(QUOTA)))
        self.created, self.doomed, self.deleted, self.seen_admitted, self.peak = set(), set(), set(), set(), 0
        rounds, dice = int(os.environ.get("KILL_ROUNDS", 8)), random.Random(1)
        for round in range(rounds):
            self.write_until_killed(server, round, dice.randrange(30, 150))
            server = self.serve()
            stored = {item["metadata"]["name"]: item for item in server.items("Workload")}
            running = {name for name, item in stored.items() if admitted(item)}
            self.assertEqual(self.created - self.doomed - stored.keys(), set())
            self.assertEqual(self.deleted & stored.keys(), set())
            self.assertEqual(self.seen_admitted - self.doomed - running, set())
            self.assertLessEqual(max(self.peak, len(running)), QUOTA)
            for name in sorted(stored.keys() - running)[100:] + sorted(self.doomed & stored.keys()):
                self.doomed.add(name)
                server.client.call("DELETE", path("Workload", "default", name))
                self.deleted.add(name)

        waiting = len(server.items("Workload")) - QUOTA
        found = server.until("ClusterQueue", counts(pending=waiting, admitted=QUOTA))
        self.assertEqual(found["main"]["status"]["flavorsReservation"][0]["resources"][0]["total"], str(QUOTA))
        print(f"{rounds} kills; {len(self.created)} creations, {len(self.deleted)} deletions and",
              f"{len(self.seen_admitted)} admissions were acknowledged, and none was lost")


main()
