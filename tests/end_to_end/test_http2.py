"""`oncue serve` over HTTP/2, with nghttp2's own clients."""
import json
import subprocess

from plane import PlaneTest, main, path

FLAVORS = path("ResourceFlavor")


class Http2(PlaneTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve()
        self.token = (self.data / "token").read_text()

    def command(self, program, route, *options, body=None, token=None):
        if body is not None:
            (self.folder / "body").write_text(body)
            options += "-d", self.folder / "body", "-H", "content-type: application/json"
        return [program, "-H", f"authorization: Bearer {token or self.token}", *options, self.server.url + route]

    def ask(self, *request, **more):
        return subprocess.run(self.command(*request, **more), capture_output=True, text=True, timeout=120).stdout

    def watch(self, route, *options):
        watcher = self.enterContext(subprocess.Popen(["stdbuf", "-oL", *self.command("nghttp", route, "-v", *options)],
                                                     stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        self.addCleanup(watcher.kill)
        self.assertTrue(any(":status: 200" in line for line in watcher.stdout))
        return watcher

    def test_one_connection_carries_many_requests_at_once(self):
        told = self.ask("h2load", FLAVORS, "-n1000", "-c1", "-m200", body='{"metadata": {"generateName": "a"}}')
        self.assertIn("Application protocol: h2", told)
        self.assertIn("status codes: 1000 2xx", told)
        self.assertEqual(len(json.loads(self.ask("nghttp", FLAVORS, "-w10"))["items"]), 1000)

    def test_the_token_and_the_limits_apply(self):
        self.assertEqual(json.loads(self.ask("nghttp", FLAVORS, token="wrong"))["code"], 401)
        self.assertEqual(self.ask("nghttp", "/readyz", token="wrong").strip(), "ok")
        self.assertEqual(json.loads(self.ask("nghttp", FLAVORS, body=" " * 2**22))["code"], 413)
        self.assertEqual(json.loads(self.ask("nghttp", FLAVORS, "-H", "filler: " + "x" * 40_000))["code"], 431)
        told = self.ask("nghttp", FLAVORS, "-v", body='{"metadata": {"name": "a"}, "spec": {"odd": 1}}')
        self.assertRegex(told, r"(?s):status: 201.*warning: 299 - .*odd")

    def test_a_watch_is_told_of_changes_and_ends_in_time(self):
        watcher = self.watch(FLAVORS + "?watch=1&timeoutSeconds=3")
        self.server.client.call("POST", FLAVORS, {"metadata": {"name": "watched"}})
        self.assertRegex(watcher.stdout.read(), r'(?s)"ADDED".*"watched".*END_STREAM')

    def test_a_watch_that_reads_nothing_is_dropped(self):
        watcher = self.watch(FLAVORS + "?watch=1", "-w0")
        for number in range(180):
            body = {"metadata": {"name": f"f{number}", "annotations": {"a": "x" * 200_000}}}
            self.assertEqual(self.server.client.call("POST", FLAVORS, body)[0], 201)
        self.assertIn("recv RST_STREAM", watcher.stdout.read())


main(needs=("nghttp", "h2load"))
