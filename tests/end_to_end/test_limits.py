"""Past each limit the refusal is quick and clear, under a cap on memory, and other clients are still served."""
import contextlib
import http.client
import json
import resource
import socket
import ssl
import time

from plane import SANITIZED, PlaneTest, main, path

MIB = 2**20
YAML = {"Content-Type": "application/yaml"}
# With more, a slow machine would not have made the last connection before the first is closed as idle.
OPEN_FILES = 1600


class Limits(PlaneTest):
    def setUp(self):
        super().setUp()
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
        self.server = self.serve()
        if not SANITIZED:
            # This counts what the allocator has reserved, which is about twice what is in use.
            resource.prlimit(self.server.process.pid, resource.RLIMIT_DATA, (2048 * MIB, 2048 * MIB))
        self.port = int(self.server.url.rsplit(":", 1)[1])
        self.tls = ssl.create_default_context(cafile=self.data / "ca.pem")
        self.token = (self.data / "token").read_text()

    def send(self, method, route, body=None, headers=None):
        """On a new connection, which stays open."""
        link = self.enterContext(contextlib.closing(
            http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=60)))
        link.request(method, route, body, {"Authorization": f"Bearer {self.token}"} | (headers or {}))
        return link.getresponse()

    def others_are_served(self, note):
        self.assertEqual(self.send("POST", path("ResourceFlavor"), '{"metadata": {"generateName": "a"}}').status, 201)
        peak = self.server.memory_mib("VmHWM")
        print(f"{note}; peak memory {peak:.0f} MiB")
        self.assertTrue(SANITIZED or peak < 1024)

    def test_a_request_past_a_limit_is_refused_in_words(self):
        laughs = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
        for name, body, headers, code, words in (
                ("body", "x" * 4 * MIB, {}, 413, "the body is larger than 3 MiB"),
                ("headers", "{}", {"Filler": "x" * 40_000}, 431, "larger than 32 KiB"),
                ("nested JSON", "[" * 3_000_000, {}, 400, "more than 100 levels"),
                ("nested YAML", "[" * 200_000, YAML, 400, "more than 100 levels"),
                ("YAML in brackets", "[" + "a," * 1_500_000, YAML, 400, "more than 300,000 brackets"),
                ("nested YAML lists", "- " * 1_500_000, YAML, 400, "more than 100 levels"),
                ("aliases", laughs, YAML, 400, "its aliases"),
                ("aliases of long text", f"a: &a {'x' * MIB}\nb: [{'*a, ' * 100_000}]", YAML, 400, "its aliases")):
            with self.subTest(name):
                began = time.monotonic()
                response = self.send("POST", path("ResourceFlavor"), body, headers)
                self.assertEqual(response.status, code)
                self.assertIn(words, json.load(response)["message"])
                self.others_are_served(f"{name}: {code} in {time.monotonic() - began:.2f} s")

    def test_a_new_connection_takes_the_place_of_the_longest_idle(self):
        self.server.items("Namespace")
        limit = OPEN_FILES * 3 // 4
        count = limit + 100
        with contextlib.ExitStack() as stack:
            silent = [stack.enter_context(socket.create_connection(("127.0.0.1", self.port), 5)) for _ in range(count)]
            self.others_are_served(f"{count:,} silent connections")
            self.assertEqual(silent[0].recv(1), b"")
        for _ in range(count):
            self.assertEqual(self.send("GET", "/readyz").read(), b"ok")
        self.others_are_served(f"{count:,} idle connections")
        self.assertIn(self.server.open_files(), range(limit, limit + 30))

    def test_one_watch_too_many_is_refused_and_those_that_never_read_are_dropped(self):
        route = path("Namespace") + "?watch=1"
        watches = [self.send("GET", route) for _ in range(1001)]
        self.assertEqual([each.status for each in watches], [200] * 1000 + [429])
        self.assertIn("1,000 watches are open", json.load(watches[-1])["message"])
        self.others_are_served("1,001 watches")
        for round in range(200):
            change = {"metadata": {"annotations": {"filler": str(round % 10) * 50_000}}}
            self.assertEqual(self.server.client.call("PATCH", path("Namespace", name="default"), change)[0], 200)
        self.assertEqual(self.send("GET", route).status, 200)
        self.others_are_served("1,000 watches that are 10 MB behind")

    def test_a_page_is_cut_short_and_nothing_is_left_out(self):
        names = [f"flavor-{number:02}" for number in range(40)]
        for name in names:
            flavor = {"metadata": {"name": name, "annotations": {"a": "x" * MIB}}}
            self.server.client.call("POST", path("ResourceFlavor"), flavor)
        first = json.load(self.send("GET", path("ResourceFlavor") + "?limit=1000000"))
        token = first["metadata"]["continue"]
        rest = json.load(self.send("GET", path("ResourceFlavor") + "?limit=500&continue=" + token))
        self.assertEqual(len(first["items"]), 31)
        self.assertEqual([each["metadata"]["name"] for each in first["items"] + rest["items"]], names)

    def test_old_history_is_forgotten(self):
        version = self.server.items("Namespace")[0]["metadata"]["resourceVersion"]
        for round in range(40):
            change = {"metadata": {"annotations": {"a": str(round % 10) * MIB}}}
            self.server.client.call("PATCH", path("Namespace", name="default"), change)
        self.assertEqual(next(self.server.client.watch("Namespace", version))["object"]["code"], 410)


main()
