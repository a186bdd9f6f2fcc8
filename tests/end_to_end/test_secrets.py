"""Secrets under `serve`: kubectl's commands work, and a value is shown only to whoever reads the Secret."""
import base64
import json
import stat
import subprocess

from plane import ONCUE, ROOT, PlaneTest, main, oncue

VALUE = "hunter2-hunter2"
QUEUES = ROOT / "config" / "demo" / "queues.yaml"


def encoded(data):
    return base64.b64encode(data).decode()


def secret(**fields):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "far"}, **fields}


class Secrets(PlaneTest):
    def stored(self, server):
        return json.loads(server.kubectl("get", "secret", "far", "-o", "json"))

    def assert_hidden(self, text):
        self.assertNotIn("hunter2", text)
        self.assertNotIn(encoded(VALUE.encode()), text)

    def test_kubectl_creates_patches_and_describes_one_with_any_bytes(self):
        server = self.serve()
        (self.folder / "file").write_bytes(bytes(range(256)))
        server.kubectl("create", "secret", "generic", "far", f"--from-file=kubeconfig={self.folder / 'file'}",
                       "--from-literal=empty=")
        server.kubectl("patch", "secret", "far", "-p", json.dumps({"stringData": {"token": VALUE}}))
        stored = self.stored(server)
        self.assertEqual(stored["data"],
                         {"kubeconfig": encoded(bytes(range(256))), "empty": "", "token": encoded(VALUE.encode())})
        self.assertNotIn("stringData", stored)
        self.assertRegex(server.kubectl("get", "secrets"), r"far +Opaque +3 ")
        self.assertRegex(server.kubectl("describe", "secret", "far"), r"kubeconfig: +256 bytes")

    def test_text_is_applied_from_either_side_and_from_a_file(self):
        server = self.serve("-f", self.manifests("secret", secret(stringData={"kubeconfig": "first"})))
        self.assertEqual(self.stored(server)["data"], {"kubeconfig": encoded(b"first")})
        for text, *options in ("second", "--server-side", "--force-conflicts"), ("third",):
            server.kubectl("apply", *options, "-f", "-", text=json.dumps(secret(stringData={"kubeconfig": text})))
            self.assertEqual(self.stored(server)["data"], {"kubeconfig": encoded(text.encode())})

    def test_an_error_in_a_file_does_not_repeat_the_value(self):
        file = self.folder / "secret.yaml"
        for fields, advice in ((f"data: {{token: {VALUE}}}", "data[token]: Invalid value: must be base64"),
                               (f"stringData: {{token: *{VALUE}}}", "quote text that starts with *")):
            file.write_text(f"{{apiVersion: v1, kind: Secret, metadata: {{name: far}}, {fields}}}")
            complaint = self.refused("--data", self.data, "-f", file)
            self.assertIn(advice, complaint)
            self.assert_hidden(complaint)

    def test_no_output_has_a_value_and_the_files_are_private(self):
        file = self.manifests("secret", secret(stringData={"kubeconfig": VALUE}))
        server = self.serve("-f", QUEUES, "-f", file)
        files = ["-f", QUEUES, "-f", file, "-f", ROOT / "config" / "job.yaml"]
        for command in (["snapshot", "--kubeconfig", server.kubeconfig], ["check", *files],
                        ["simulate", *files, "--report", self.folder / "report.html"]):
            result = subprocess.run([ONCUE, *command], capture_output=True, text=True)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assert_hidden(result.stdout + result.stderr)
        self.assert_hidden((self.folder / "report.html").read_text())
        self.assert_hidden(server.kubectl("get", "events", "-A", "-o", "json") + "".join(server.log))
        oncue("backup", "--data", self.data, "--to", self.folder / "copy")
        for each in *self.data.iterdir(), *(self.folder / "copy").iterdir():
            if each.is_file():
                self.assertEqual(each.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), 0, each)


main(needs=["kubectl"])
