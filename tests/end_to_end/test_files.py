"""Files as people save them, and `oncue check`."""
import json
import subprocess

from plane import ONCUE, ROOT, PlaneTest, main, oncue

QUEUES = """\
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: standard, annotations: {note: "Zürich"}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, memory]
      flavors:
        - name: standard
          resources:
            - {name: cpu, nominalQuota: 2.5}
            - {name: memory, nominalQuota: 8Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
"""
JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox
          resources: {requests: {cpu: 1, memory: 1Gi}}
"""
CONFIGURATION = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nwaitForPodsReady: {timeout: 1m}\n"
KINDS = "resourceflavors,clusterqueues,localqueues"


def saved(text):
    crlf = text.replace("\n", "\r\n")
    return {"plain": text.encode(), "byte order mark": text.encode("utf-8-sig"), "CRLF": crlf.encode(),
            "UTF-16 from PowerShell": crlf.encode("utf-16"), "UTF-16, big-endian": text.encode("utf-16-be"),
            "Windows-1252": text.encode("cp1252"), "no last newline": text.rstrip().encode()}


class Files(PlaneTest):
    def write(self, content, name="file.yaml"):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.folder / name

    def check(self, *files, code=0, options=()):
        result = subprocess.run([ONCUE, "check", *options, "-f", *files], capture_output=True, text=True)
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result.stdout.replace(f"{self.folder}/", "").splitlines()

    def served(self, content):
        server = self.serve("-f", self.write(content), data=self.folder / str(hash(content)))
        flavor, queue = server.items("ResourceFlavor")[0], server.items("ClusterQueue")[0]
        quotas = [each["nominalQuota"] for each in queue["spec"]["resourceGroups"][0]["flavors"][0]["resources"]]
        door = server.items("LocalQueue")[0]
        server.stop()
        return flavor["metadata"]["annotations"]["note"], quotas, door["spec"]["clusterQueue"]

    def test_manifests_mean_the_same_however_they_were_saved(self):
        server = self.serve("-f", self.write(QUEUES))
        listed = server.kubectl("get", KINDS, "-o", "json")
        forms = saved(QUEUES) | {f"JSON, {name}": data for name, data in saved(listed).items()} | {
            "comments and empty documents":
                "# Ours\n---\n---\n" + QUEUES.replace("---", "# End\n---\n\n--- # Next") + "---\n...\n",
            "joined files": QUEUES.replace("---\n", "---\n\ufeff"),
            "quoted quantities": QUEUES.replace("2.5", '"2500m"').replace("8Gi", "'8Gi'"),
            "anchors and merges":
                QUEUES.replace("- {name: cpu,", "- &cpu {name: cpu,")
                .replace("{name: memory", "{<<: *cpu, name: memory"),
            "kubectl get -o yaml": server.kubectl("get", KINDS, "-o", "yaml", "--show-managed-fields"),
            "JSON with tabs": json.dumps(json.loads(listed), indent="\t"),
            "a stream of JSON objects": "\n".join(map(json.dumps, json.loads(listed)["items"])),
            "the API's own lists": "\n---\n".join(
                server.get(f"/apis/kueue.x-k8s.io/v1beta2/{kind}")[1] for kind in KINDS.split(","))}
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.served(content), ("Zürich", ["2500m", "8Gi"], "main"))
                self.assertEqual(self.check(self.write(content)), ["3 objects: 0 errors, 0 warnings"])

    def test_a_job_from_kubectl_get_is_queued_afresh(self):
        server = self.serve("-f", self.write(QUEUES + "---\n" + JOB))
        server.until("Job", lambda jobs: not jobs["train"]["spec"]["suspend"])
        copy = self.write(server.kubectl("get", KINDS + ",jobs,workloads", "-o", "yaml"))
        other = self.serve("-f", copy, data=self.folder / "other")
        other.until("Job", lambda jobs: not jobs["train"]["spec"]["suspend"])
        other.until("Workload", lambda workloads: len(workloads) == 1)

    def test_configurations_kubeconfigs_and_standard_input_may_be_saved_so_too(self):
        server = self.serve("-f", self.write(QUEUES))
        kubeconfig = server.kubectl("config", "view", "--raw")
        kind = self.write((ROOT / "config/kinds/jobset.yaml").read_text().encode("utf-16"), "kind.yaml")
        expected = oncue("manifests", "--config", self.write(CONFIGURATION), "--job-kind", kind)
        for name in saved(""):
            with self.subTest(name):
                self.assertIn("main", oncue("status", "--kubeconfig", self.write(saved(kubeconfig)[name])))
                configuration = self.write(saved(CONFIGURATION)[name])
                self.assertEqual(oncue("manifests", "--config", configuration, "--job-kind", kind), expected)
                self.assertEqual(subprocess.check_output([ONCUE, "check", "-f", "-"], input=saved(QUEUES)[name]),
                                 b"3 objects: 0 errors, 0 warnings\n")

    def test_every_command_takes_the_configuration_from_its_config_map(self):
        def release(text):
            config_map = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kueue-manager-config"},
                          "data": {"controller_manager_config.yaml": text}}
            return self.write(f"kind: Service\n---\n{json.dumps(config_map)}\n", "release.yaml")

        file, queues = release(CONFIGURATION), self.write(QUEUES)
        self.assertEqual(self.check(queues, options=["--config", file]), ["4 objects: 0 errors, 0 warnings"])
        self.assertNotIn("warning", "".join(self.serve("--config", file).log))
        ours = self.write(oncue("manifests", "--no-definitions", "--config", file), "ours.yaml")
        self.assertNotIn("controller_manager_config.yaml", ours.read_text())
        self.assertIn("timeout: 1m", oncue("manifests", "--no-definitions", "--config", ours).replace('\\"', ""))
        self.assertRegex(self.check(release(CONFIGURATION.replace("timeout", "timeOut")), code=1)[1],
                         'error: release.yaml:3: .*did you mean "timeout"')
        self.assertIn("kind: Configuration", self.check(queues, code=1, options=["--config", queues])[0])
        self.write(file.read_text().split("---")[1], "release.yaml")
        self.assertIn("it goes to --config", self.refused("--data", self.folder / "other", "-f", file))

    def test_check_lists_every_error_at_once(self):
        self.write(QUEUES.replace("nominalQuota: 2.5", "nominalQouta: 2.5").replace("8Gi", "8GB"), "a.yaml")
        self.write(JOB.replace("resources: {requests: {cpu: 1, memory: 1Gi}}", "requests: {cpu: 1}"), "b.yaml")
        self.write(CONFIGURATION.replace("timeout", "timeOut"), "c.yaml")
        self.write("kind: Job\nspec:\n\tparallelism: 1\n", "d.yaml")
        self.write("apiVersion: v1\nkind: Service\n---\nkind: ClusterQeue\n", "e.yaml")
        self.write(b"PK\x03\x04\x00\x00", "f.yaml")
        wanted = [r'error: a.yaml:15: ClusterQueue "main": .*nominalQouta: unknown field; '
                  r'did you mean "nominalQuota"\?',
                  r"error: a.yaml:15: .*nominalQuota: Required", r"error: a.yaml:16: .*must be a quantity",
                  r'error: b.yaml:11: Job "train": .*did you mean "resources.requests"',
                  r'error: c.yaml:3: .*did you mean "timeout"', r"error: d.yaml:3: .*not tabs",
                  r'error: e.yaml:4: .*did you mean "ClusterQueue"',
                  r"error: f.yaml: it is not text", r"error: missing.yaml: No such file", r"9 errors, 0 warnings$"]
        lines = self.check(self.folder, self.folder / "missing.yaml", code=1)
        self.assertEqual(len(lines), len(wanted), lines)
        for line, pattern in zip(lines, wanted):
            self.assertRegex(line, pattern)

    def test_check_warns_of_what_is_legal_but_surely_wrong(self):
        for slip, meant, pattern in (
                ("- name: standart", "- name: standard",
                 r':10: .*standart is not in these files; did you mean "standard"'),
                ("cpu: 3,", "cpu: 1,", r':23: Job "train": it can never fit: .*can have at most 2500m'),
                ("memory: 500m", "memory: 1Gi", r":33: .*500m is 0.5 bytes; did you mean 500Mi"),
                ("queue-name: mian", "queue-name: main",
                 r'LocalQueue default/mian is not in these files; did you mean "main"'),
                (JOB + "---\n" + JOB, JOB, r":35: .*it is also at file.yaml:23")):
            file = self.write((QUEUES + "---\n" + JOB).replace(meant, slip))
            warning, total = self.check(file)
            self.assertRegex(warning, "^warning: file.yaml.*" + pattern)
            self.assertRegex(total, "0 errors, 1 warning$")
        report = json.loads("".join(self.check(file, code=1, options=["--strict", "-o", "json"])))
        self.assertEqual(report["problems"][0]["line"], 35)
        closed = self.write(QUEUES.replace("  namespaceSelector: {}\n", ""))
        self.assertIn("no namespace may use", self.check(closed)[0])

    def test_check_judges_the_groups_of_a_set(self):
        serving = (ROOT / "config/examples/leaderworkerset.yaml").read_text()
        self.assertIn("can never fit", self.check(self.write(QUEUES.replace("2.5", "10m") + "---\n" + serving))[0])

    def test_our_own_examples_draw_no_remark(self):
        for files in (["config/demo", "config/job.yaml", "config/configuration.yaml"], ["config/topology"],
                      ["config/kinds"], ["config/examples", "config/all-kinds.yaml"], ["examples/admission-check"]):
            self.assertEqual(len(self.check(*(ROOT / file for file in files), options=["--strict"])), 1)


main(needs=["kubectl"])
