"""How oncue finds a cluster and calls it, seen from a small server of the test's own."""
import http.server
import json
import os
import ssl
import subprocess
import sys
import threading

from cluster import make_certificate, write_kubeconfig
from plane import ONCUE, ROOT, PlaneTest, main


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.calls.append((self.path, self.headers["Authorization"], self.client_address))
        code, body = self.server.script.pop(0) if self.server.script else (200, {"items": [], "metadata": {}})
        text = json.dumps(body).encode()
        self.send_response(code)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *_):
        pass


class ApiClient(PlaneTest):
    def setUp(self):
        super().setUp()
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(*make_certificate(self.folder))
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.socket = self.tls.wrap_socket(self.server.socket, server_side=True)
        self.server.calls, self.server.script = [], []
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.place = {"server": f"https://127.0.0.1:{self.server.server_port}", "certificate-authority": "tls.crt"}

    def call(self, user=None, place=None, options=(), **variables):
        """Returns what went wrong, or nothing."""
        file = write_kubeconfig(self.folder / "config", place or self.place, user or {"token": "plain"})
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "home"), "KUBECONFIG": str(file)}
        command = [ONCUE, "sync", "--dry-run", "-f", ROOT / "config" / "topology" / "declaration.yaml", *options]
        return subprocess.run(command, capture_output=True, text=True, env=environment | variables).stderr

    def tokens(self):
        return [token for _, token, _ in self.server.calls]

    def test_it_pages_waits_out_429_and_keeps_its_connection(self):
        self.server.script = [(429, {}), (200, {"items": [], "metadata": {"continue": "a/b"}})]
        self.assertEqual(self.call(), "")
        self.assertEqual([path.split("?")[1] for path, _, _ in self.server.calls[:3]],
                         ["limit=500", "limit=500", "limit=500&continue=a%2Fb"])
        self.assertEqual(len({peer for _, _, peer in self.server.calls}), 1)

    def test_it_verifies_the_server_unless_told_not_to(self):
        make_certificate(self.folder / "other")
        for wrong in {"certificate-authority": "other/tls.crt"}, {"tls-server-name": "elsewhere"}:
            self.assertRegex(self.call(place=self.place | wrong), "certificate problem|no alternative certificate")
        self.assertEqual(self.server.calls, [])
        self.assertEqual(self.call(place={"server": self.place["server"], "insecure-skip-tls-verify": True}), "")

    def test_it_shows_a_client_certificate(self):
        self.tls.load_verify_locations(make_certificate(self.folder / "user")[0])
        self.tls.verify_mode = ssl.CERT_REQUIRED
        self.assertIn("cannot list", self.call())
        self.assertEqual(self.call({"client-certificate": "user/tls.crt", "client-key": "user/tls.key"}), "")

    def test_it_reads_a_token_file(self):
        (self.folder / "token").write_text("filed\n")
        self.assertEqual((self.call({"tokenFile": "token"}), set(self.tokens())), ("", {"Bearer filed"}))

    def test_it_runs_a_plugin_again_after_401_and_never_prints_its_output(self):
        def plugin(code):
            return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable,
                             "args": ["-c", code], "env": [{"name": "WHO", "value": "me"}]}}
        self.server.script = [(401, {})]
        self.assertEqual(self.call(plugin(
            "import json, os; print(json.dumps({'status': {'token': os.environ['WHO'] + str(os.getpid())}}))")), "")
        self.assertEqual((len(set(self.tokens())), self.tokens()[0][:9]), (2, "Bearer me"))
        self.assertRegex(self.call(plugin("print('{secret')")),
                         "^oncue: the credential plugin .* no ExecCredential[a-z ]*$")

    def test_the_first_of_several_files_wins_and_a_context_can_be_chosen(self):
        first = self.folder / "first"
        first.write_text("users: [{name: test, user: {token: first}}, {name: other, user: {token: other}}]\n"
                         "contexts: [{name: other, context: {cluster: test, user: other}}]\n")
        files = f"{first}:{self.folder / 'absent'}:{self.folder / 'config'}"
        self.assertEqual((self.call(KUBECONFIG=files), self.tokens()[-1]), ("", "Bearer first"))
        self.assertEqual((self.call(options=["--context", "other"], KUBECONFIG=files), self.tokens()[-1]),
                         ("", "Bearer other"))
        self.assertIn('there is no context named "none"', self.call(options=["--context", "none"]))

    def test_it_falls_back_on_the_home_folder(self):
        self.assertIn("found no cluster", self.call(KUBECONFIG=""))
        (self.folder / "home" / ".kube").mkdir(parents=True)
        place = self.place | {"certificate-authority": str(self.folder / "tls.crt")}
        write_kubeconfig(self.folder / "home" / ".kube" / "config", place, {"token": "home"})
        self.assertEqual((self.call(KUBECONFIG=""), self.tokens()[-1]), ("", "Bearer home"))


main(needs=["openssl"])
