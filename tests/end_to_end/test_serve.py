import json
import socket
import ssl
import stat
import subprocess
import unittest
import urllib.error
import urllib.request

from plane import ROOT, PlaneTest, main, path


def address(server):
    return json.loads(server.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class Serve(PlaneTest):
    def tls(self):
        return ssl.create_default_context(cafile=self.data / "ca.pem")

    def test_only_the_health_routes_are_open(self):
        url = address(self.serve())
        self.assertEqual(urllib.request.urlopen(url + "/readyz", context=self.tls()).read(), b"ok")
        for route in ("/version", "/api/v1/namespaces", "/readyz/../api"):
            with self.assertRaises(urllib.error.HTTPError) as refusal:
                urllib.request.urlopen(url + route, context=self.tls())
            self.assertEqual(refusal.exception.code, 401)

    def test_a_restart_keeps_the_credentials_and_only_the_owner_can_read_them(self):
        first = self.serve()
        kubeconfig = first.kubeconfig.read_text()
        self.assertEqual({stat.S_IMODE(file.stat().st_mode) for file in self.data.iterdir()}, {0o600})
        self.assertEqual(first.stop(), 0)
        self.assertEqual(self.serve().kubeconfig.read_text(), kubeconfig)

    def test_a_folder_or_port_in_use_is_refused(self):
        server = self.serve()
        self.assertIn("another oncue is using this folder", self.refused("--data", self.data))
        self.assertIn("Address already in use",
                      self.refused("--data", self.folder / "other", "--listen", address(server)[len("https://"):]))
        self.assertTrue(server.kubeconfig.exists())

    @unittest.skipUnless(has_ipv6(), "this host has no IPv6")
    def test_it_listens_on_ipv6_or_on_both_families(self):
        for listen, hosts in (("[::1]:0", ["[::1]"]), (":0", ["127.0.0.1", "[::1]"])):
            server = self.serve("--listen", listen, "--peers", listen)
            start, port = address(server).rsplit(":", 1)
            self.assertEqual(start, f"https://{hosts[0]}")
            peers = json.loads((self.data / "join").read_text())["addresses"][0].rsplit(":", 1)[1]
            for host in hosts:
                ready = urllib.request.urlopen(f"https://{host}:{port}/readyz", context=self.tls())
                self.assertEqual(ready.read(), b"ok")
                socket.create_connection((host.strip("[]"), peers)).close()
            server.stop()
        self.assertIn("write it like", self.refused("--data", self.data, "--listen", "::1"))

    def test_the_tls_settings_limit_the_handshake(self):
        def offer(newest=ssl.TLSVersion.TLSv1_3, suites="DEFAULT", curve="secp384r1"):
            tls = self.tls()
            tls.maximum_version = newest
            tls.set_ciphers(suites)
            if curve:
                tls.set_ecdh_curve(curve)
            try:
                return urllib.request.urlopen(server.url + "/readyz", context=tls).status == 200
            except urllib.error.URLError as error:
                self.assertIsInstance(error.reason, ssl.SSLError)
                return False

        file, older = self.folder / "configuration.yaml", ssl.TLSVersion.TLSv1_2
        header = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
        file.write_text(header + "tls: {cipherSuites: [TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384],"
                                 " curvePreferences: [24]}")
        server = self.serve("--config", file)
        self.assertEqual([offer(), offer(curve="prime256v1")], [True, False])
        self.assertEqual([offer(older, "AES256", None), offer(older, "AES128", None)], [True, False])
        server.stop()
        file.write_text(header + "tls: {minVersion: VersionTLS13}")
        server = self.serve("--config", file)
        self.assertEqual([offer(), offer(older, curve=None)], [True, False])

    def test_a_bad_file_is_named_with_its_field(self):
        file = self.folder / "queue.yaml"
        file.write_text("apiVersion: kueue.x-k8s.io/v1beta2\nkind: LocalQueue\n"
                        "metadata: {name: main}\nspec: {stopPolicy: Pause}\n")
        self.assertRegex(self.refused("--data", self.data, "-f", file),
                         'queue.yaml:4: LocalQueue "main" is invalid: spec.stopPolicy: .*"Hold"')

    def test_a_json_log_keeps_a_users_text_inside_its_line(self):
        server = self.serve("--log-format", "json", "--config", ROOT / "config" / "configuration.yaml")
        gate = 'example.com/a"\n{"level":"forged"}'
        server.client.call("POST", path("Workload", "default"), {
            "metadata": {"name": "gated", "annotations": {"kueue.x-k8s.io/admission-gated-by": gate}},
            "spec": {"podSets": [{"template": {"spec": {"containers": [{"name": "a"}]}}}]}})
        next(server.client.watch("Event", "1"))
        server.stop()
        self.assertIn(f"Workload default/gated: AdmissionGated: Admission is gated by: {gate}",
                      [json.loads(line)["message"] for line in server.log])

    def test_a_watcher_that_never_reads_is_dropped(self):
        server = self.serve()
        port = int(address(server).rsplit(":", 1)[1])
        watcher = self.tls().wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname="localhost")
        watcher.sendall(f"GET {path('ResourceFlavor')}?watch=1 HTTP/1.1\r\nHost: localhost\r\n"
                        f"Authorization: Bearer {(self.data / 'token').read_text()}\r\n\r\n".encode())
        self.assertIn(b"200 OK", watcher.recv(100))
        server.client.call("POST", path("ResourceFlavor"), {"metadata": {"name": "large"}})
        for round in range(60):
            change = {"metadata": {"annotations": {"filler": str(round % 10) * 2**20}}}
            self.assertEqual(server.client.call("PATCH", path("ResourceFlavor", name="large"), change)[0], 200)
        received = sum(map(len, iter(lambda: watcher.recv(2**20), b"")))
        self.assertLess(received, 30 * 2**20)

    def test_the_demo_shows_jobs_waiting_starting_and_finishing(self):
        output = subprocess.run([ROOT / "config" / "demo" / "run"], capture_output=True, text=True, check=True).stdout
        for phrase in ("insufficient unused quota", "Admitted by ClusterQueue", "All 5 jobs have finished", "kubectl"):
            self.assertIn(phrase, output)


main()
