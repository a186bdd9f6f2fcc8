"""How oncue finds a cluster and calls it, seen from a small server of the test's own."""
import base64
import contextlib
import http.server
import json
import os
import pty
import select
import signal
import socket
import ssl
import subprocess
import sys
import threading

from cluster import SHORT_LEASE, TOOLS, ClusterTest, make_certificate, write_kubeconfig
from plane import ONCUE, ROOT, PlaneTest, main

EMPTY = {"items": [], "metadata": {}}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        """A script's code of None closes the connection without an answer."""
        self.server.calls.append((self.path, self.headers["Authorization"], self.client_address))
        self.server.headers = self.headers
        code, body = self.server.script.pop(0) if self.server.script else (200, EMPTY)
        if code is None:
            self.close_connection = True
            return
        text = json.dumps(body).encode()
        self.send_response(code)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *_):
        pass


class Tunnel(Handler):
    """A proxy that leads to the port `server.target` on loopback, whatever it is asked for."""

    def do_CONNECT(self):
        self.server.calls.append((self.path, self.headers["Proxy-Authorization"], self.client_address))
        self.close_connection = True
        self.send_response(self.server.script.pop(0) if self.server.script else 200)
        self.end_headers()
        with socket.create_connection(("127.0.0.1", self.server.target)) as target, contextlib.suppress(OSError):
            while True:
                source = select.select([self.connection, target], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if self.client_address not in self.server.silenced:
                    (self.connection if source is target else target).sendall(data)


class Listener(http.server.ThreadingHTTPServer):
    def __init__(self, test, handler, host="127.0.0.1", tls=None, target=None):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.calls, self.script, self.silenced, self.target = [], [], set(), target
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)


def plugin(code, **fields):
    return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable,
                     "args": ["-c", "import json, os, sys; " + code], "env": [{"name": "WHO", "value": "me"}]} | fields}


class ApiClient(PlaneTest):
    def setUp(self):
        super().setUp()
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(*make_certificate(self.folder))
        self.server = Listener(self, Handler, tls=self.tls)
        self.place = {"server": f"https://127.0.0.1:{self.server.server_port}", "certificate-authority": "tls.crt"}

    def call(self, user=None, place=None, options=(), stdin=subprocess.DEVNULL, **variables):
        """Returns what went wrong, or nothing."""
        file = write_kubeconfig(self.folder / "config", place or self.place, user or {"token": "plain"})
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "home"), "KUBECONFIG": str(file)}
        command = [ONCUE, "sync", "--dry-run", "-f", ROOT / "config" / "topology" / "declaration.yaml", *options]
        return subprocess.run(command, stdin=stdin, capture_output=True, text=True, env=environment | variables).stderr

    def tokens(self):
        return [token for _, token, _ in self.server.calls]

    def test_it_pages_waits_out_429_and_keeps_its_connection(self):
        self.server.script = [(429, {}), (200, {"items": [], "metadata": {"continue": "a/b"}})]
        self.assertEqual(self.call(), "")
        self.assertEqual([path.split("?")[1] for path, _, _ in self.server.calls[:3]],
                         ["limit=500", "limit=500", "limit=500&continue=a%2Fb"])
        self.assertEqual(len({peer for _, _, peer in self.server.calls}), 1)

    def test_it_retries_after_503_a_closed_connection_and_an_expired_continue_token(self):
        unusable = {"items": [{"metadata": "from the list that expired"}], "metadata": {"continue": "old"}}
        self.server.script = [(None, {}), (503, {}), (200, unusable), (None, {}), (410, {})]
        self.assertEqual(self.call(), "")
        self.assertEqual([path.partition("?")[2] for path, _, _ in self.server.calls[:6]],
                         ["limit=500"] * 3 + ["limit=500&continue=old"] * 2 + [""])
        self.server.script = [(503, {"message": "still starting"})] * 11
        self.assertIn("still starting", self.call())

    def issue(self, name, signer, *extensions):
        files = self.folder / f"{name}.crt", self.folder / f"{name}.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", f"/CN={name}",
                        "-CA", f"{signer}.crt", "-CAkey", f"{signer}.key", "-out", files[0], "-keyout", files[1],
                        *(f"-addext={each}" for each in extensions)], cwd=self.folder, check=True, capture_output=True)
        return files

    def test_it_trusts_an_intermediate_authority_and_then_not_the_systems(self):
        self.issue("middle", "tls")
        self.issue("sibling", "tls")
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(*self.issue("server", "middle", "subjectAltName=IP:127.0.0.1"))
        place = {"server": f"https://127.0.0.1:{Listener(self, Handler, tls=self.tls).server_port}"}
        system = {"SSL_CERT_FILE": str(self.folder / "middle.crt")}
        self.assertEqual(self.call(place=place | {"certificate-authority": "middle.crt"}), "")
        self.assertEqual(self.call(place=place, **system), "")
        other = place | {"certificate-authority": "sibling.crt"}
        self.assertIn("certificate problem", self.call(place=other, **system))

    def listen_on_ipv6(self):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*self.issue("server", "tls", "subjectAltName=IP:::1,DNS:api.test"))
        self.names = []
        tls.sni_callback = lambda _, name, __: self.names.append(name)
        try:
            return Listener(self, Handler, "::1", tls)
        except OSError:
            self.skipTest("loopback has no IPv6 address")

    def test_in_a_pod_it_uses_the_service_account_and_its_namespace(self):
        server = self.listen_on_ipv6()
        account = self.folder / "run" / "secrets" / "kubernetes.io" / "serviceaccount"
        account.mkdir(parents=True)
        for name, text in ("token", "own"), ("namespace", "team\n"), ("ca.crt", (self.folder / "tls.crt").read_text()):
            (account / name).write_text(text)
        pod = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /var/run && exec "$@"', self.folder / "run"]
        if subprocess.run([*pod, "true"]).returncode != 0:
            self.skipTest("a mount namespace cannot be made")
        variables = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "KUBERNETES_SERVICE_HOST": "::1",
                     "KUBERNETES_SERVICE_PORT": str(server.server_port)}
        said = subprocess.run([*pod, ONCUE, "explain", "job/absent"], capture_output=True, text=True, env=variables)
        self.assertIn("team", said.stderr)
        self.assertEqual({token for _, token, _ in server.calls}, {"Bearer own"})

    def test_it_reaches_an_ipv6_address_under_another_name(self):
        server = self.listen_on_ipv6()
        place = self.place | {"server": f"https://[::1]:{server.server_port}"}
        for more in {}, {"tls-server-name": "api.test"}:
            self.assertEqual(self.call(place=place | more), "")
            self.assertEqual(server.headers["Host"], f"[::1]:{server.server_port}")
        self.assertEqual(self.names, [None, "api.test"])

    def test_it_takes_a_proxy_from_the_kubeconfig_or_else_from_the_environment(self):
        proxy = Listener(self, Tunnel, target=self.server.server_port)
        address = f"http://me:secret@127.0.0.1:{proxy.server_port}"
        self.assertEqual((self.call(HTTPS_PROXY=address, ALL_PROXY=address), proxy.calls), ("", []))
        self.assertEqual(self.call(place=self.place | {"proxy-url": address}, NO_PROXY="*", HTTPS_PROXY="not this"), "")
        # Go exempts only "localhost" itself, and libcurl never looks up a name below it.
        named = self.place | {"server": f"https://api.localhost:{self.server.server_port}",
                              "tls-server-name": "127.0.0.1"}
        self.assertEqual(self.call(place=named, https_proxy=address), "")
        self.assertEqual(self.call(place=named, HTTPS_PROXY=address, no_proxy=".localhost"), "")
        self.assertEqual([call[:2] for call in proxy.calls],
                         [(f"{host}:{self.server.server_port}", "Basic " + base64.b64encode(b"me:secret").decode())
                          for host in ("127.0.0.1", "api.localhost")])
        proxy.script = [403]
        self.assertIn(f"through the proxy 127.0.0.1:{proxy.server_port}: the proxy answered 403",
                      self.call(place=named, HTTPS_PROXY=address))
        self.assertIn("the variable HTTPS_PROXY must be an http,", self.call(place=named, HTTPS_PROXY="a proxy"))

    def test_it_impersonates(self):
        self.assertEqual(self.call({"token": "plain", "as": "ann", "as-uid": "7", "as-groups": ["a, b", ""],
                                    "as-user-extra": {"example.org/a: b": ["x", "y"]}}), "")
        self.assertEqual([pair for pair in self.server.headers.items() if pair[0].startswith("Impersonate")],
                         [("Impersonate-User", "ann"), ("Impersonate-Uid", "7"), ("Impersonate-Group", "a, b"),
                          ("Impersonate-Group", ""), ("Impersonate-Extra-example.org%2Fa%3A%20b", "x"),
                          ("Impersonate-Extra-example.org%2Fa%3A%20b", "y")])

    def test_it_names_the_field_that_it_cannot_use_and_sends_nothing(self):
        two_lines = "a\r\nOther: b"
        for user, problem in [
                ({"as": two_lines}, "as has a line break"), ({"token": two_lines}, "token has a line break"),
                ({"as": "ann", "as-groups": [two_lines]}, "as-groups has a line break"),
                ({"as": "ann", "as-user-extra": {"key": [two_lines]}}, "as-user-extra: key has a line break"),
                ({"as": 7}, "as must be a string"), ({"as": " "}, "as must name the user"),
                ({"as-groups": ["a"]}, "as must name the user"), ({"as-groups": "a"}, "as-groups must be a list"),
                (plugin("", interactiveMode="Often"), "exec: interactiveMode must be Never,")]:
            self.assertIn(f'config: user "test": {problem}', self.call(user))
        for field in "proxy-url", "tls-server-name":
            self.assertIn(f'cluster "test": {field} must be', self.call(place=self.place | {field: "a b/c"}))
        (self.folder / "token").write_text(two_lines)
        self.assertIn("must hold one line", self.call({"tokenFile": "token"}))
        self.assertIn("has a line break", self.call(plugin(f"print(json.dumps({ {'status': {'token': two_lines}} }))")))
        self.assertEqual(self.server.calls, [])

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
        self.server.script = [(401, {})]
        self.assertEqual(self.call(plugin(
            "print(json.dumps({'status': {'token': os.environ['WHO'] + str(os.getpid())}}))")), "")
        self.assertEqual((len(set(self.tokens())), self.tokens()[0][:9]), (2, "Bearer me"))
        self.assertRegex(self.call(plugin("print('{secret')")),
                         "^oncue: the credential plugin .* no ExecCredential[a-z ]*$")

    def test_a_plugin_is_told_of_the_cluster_and_shares_standard_error(self):
        code = """sys.stderr.write(os.environ['KUBERNETES_EXEC_INFO']); print('{"status": {"token": "t"}}')"""
        proxy = Listener(self, Tunnel, target=self.server.server_port)
        told = {"tls-server-name": "127.0.0.1", "proxy-url": f"http://127.0.0.1:{proxy.server_port}"}
        extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "a"}}, {"name": "other"}]
        said = self.call(plugin(code, provideClusterInfo=True), self.place | told | {"extensions": extensions})
        authority = base64.b64encode((self.folder / "tls.crt").read_bytes()).decode()
        self.assertEqual(json.loads(said), {
            "apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
            "spec": {"interactive": False, "cluster": told | {
                "server": self.place["server"], "certificate-authority-data": authority, "config": {"audience": "a"}}}})

    def test_a_plugin_gets_the_terminal_as_its_interactive_mode_says(self):
        keyboard, terminal = pty.openpty()
        for each in keyboard, terminal:
            self.addCleanup(os.close, each)
        code = ("interactive = json.loads(os.environ['KUBERNETES_EXEC_INFO'])['spec']['interactive']; "
                "print(json.dumps({'status': {'token': f'{interactive}-{sys.stdin.readline().strip()}'}}))")
        for mode, token in ("Always", "True-typed"), ("IfAvailable", "True-typed"), ("Never", "False-"):
            os.write(keyboard, b"typed\n")
            self.assertEqual((self.call(plugin(code, interactiveMode=mode), stdin=terminal), self.tokens()[-1]),
                             ("", f"Bearer {token}"))
        self.assertIn("standard input is not a terminal", self.call(plugin(code, interactiveMode="Always")))

    def test_a_missing_plugin_comes_with_its_hint_and_a_token_makes_it_needless(self):
        for command in "absent-plugin", "./absent-plugin":
            absent = plugin("", command=command, installHint="Ask for\n\n  the login tool.\n")
            self.assertRegex(self.call(absent), "absent-plugin failed: .*; Ask for the login tool.$")
        self.assertEqual(self.call(absent | {"token": "plain"}), "")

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


class RealServer(ClusterTest):
    def test_a_leader_keeps_its_lease_when_its_connections_fall_silent(self):
        self.cluster.apply_manifests()
        proxy = Listener(self, Tunnel, target=self.cluster.port)
        admin = json.loads(self.cluster.kubeconfig.read_text())
        kubeconfig = write_kubeconfig(
            self.folder / "proxied",
            admin["clusters"][0]["cluster"] | {"proxy-url": f"http://127.0.0.1:{proxy.server_port}"},
            admin["users"][0]["user"] | {"as": "system:serviceaccount:kueue-system:oncue"})
        lease = {"leaderElection": SHORT_LEASE["leaderElection"] | {"leaseDuration": "7s", "renewDeadline": "6s"}}
        replica = self.lead(kubeconfig, "--config", self.configuration(lease))
        self.assertLessEqual(len(proxy.calls), 6, "the watches should share a connection, over HTTP/2")
        # A clean stop would wait for the silenced calls.
        self.addCleanup(replica.stop, signal.SIGKILL)

        def silence_until_noticed(_):
            """More than once, because the Lease gets a new connection while the installer has the only one."""
            noticed = any("renew the lease" in line and "did not answer in time" in line for line in replica.log)
            if not noticed:
                proxy.silenced = {peer for _, _, peer in proxy.calls}
            return noticed
        self.cluster.until("Lease", silence_until_noticed)

        def term(leases):
            return next(each["spec"] for each in leases.values() if each["spec"]["holderIdentity"].startswith("oncue_")
                        and "renewTime" in each["spec"])
        before = term(self.cluster.until("Lease", bool))
        after = term(self.cluster.until("Lease", lambda leases: term(leases)["renewTime"] > before["renewTime"]))
        self.assertEqual(after["acquireTime"], before["acquireTime"])
        self.assertNotIn("lost the lease", "".join(replica.log))


main(needs=TOOLS)
