"""What `oncue manifests`, the chart and the kustomize base render. test_chart.py runs it."""
import itertools
import json
import re
import shutil
import subprocess

from cluster import job, queues
from plane import ONCUE, ROOT, PlaneTest, counts, main, oncue

CHART = ROOT / "config" / "chart"
MODES = {"install": [], "shadow": ["--shadow"], "takeover": ["--take-over"]}
HEAD = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
UNUSUAL = HEAD + """# Not a template: {{ .Release.Name }} NAMESPACE
webhook: {port: 9000, certDir: /certs}
metrics: {bindAddress: ":9090"}
leaderElection: {resourceName: ours, resourceNamespace: leases}
integrations: {frameworks: [ray.io/rayservice, statefulset]}
managedJobsNamespaceSelector: {matchLabels: {queued: "true"}}
multiKueue: {externalFrameworks: [{name: Query.v1.example.com}, {name: Pass.v1.example.com}, {name: Run.v1.a.io}]}
---
apiVersion: oncue/v1
kind: JobKind
framework: example.com/render
resource: {apiVersion: example.com/v1, kind: Render, plural: renders}
makes: [{apiVersion: example.com/v1, kind: Frame, plural: frames}]
active: status.active
ready: status.ready
suspend: spec.paused
managedBy: {field: spec.managedBy, controller: example.com/renderer}
podSets: [{template: spec.template}]
"""
MONITORED = {"enablePrometheus": True, "metrics": {"alerts": {"enabled": True}, "dashboard": {"enabled": True}}}
SCOPE = "rules", "namespaceSelector", "matchConditions"
# Only `attach --shadow` serves these.
SHADOW_METRICS = {"oncue_shadow_differences", "oncue_shadow_differences_total", "oncue_shadow_takeover_safe",
                  "oncue_shadow_admission_lead_seconds_bucket"}


def run(*command, text=None, fails=False):
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert bool(result.returncode) == fails, result.stdout + result.stderr
    return result.stderr if fails else result.stdout


def grants(role):
    """Each (group, resource, name, verb) that a role allows."""
    return {grant for rule in role["rules"] for grant in itertools.product(
        rule.get("apiGroups", [""]), rule.get("resources") or rule["nonResourceURLs"],
        rule.get("resourceNames") or [""], rule["verbs"])}


def objects_in(text):
    """By kind and name. kubectl reads the YAML."""
    stream = run("kubectl", "patch", "--local", "-f", "-", "--type=merge", "-p", "{}", "-o", "json", text=text)
    found = [json.loads(each, object_hook=lambda item: {key: value for key, value in item.items() if value is not None})
             for each in re.findall(r"^{.*?^}", stream, re.M | re.S)]
    return {(each["kind"], each["metadata"]["name"]): each for each in found}


def manifests(*options):
    return objects_in(oncue("manifests", *options))


def helm(values, *command, fails=False):
    return run("helm", *(command or ["template"]), "oncue", CHART, "--namespace", "batch", "--values", "-",
               text=json.dumps(values), fails=fails)


def chart(**values):
    return objects_in(helm(values))


def configured(text):
    return {"managerConfig": {"controllerManagerConfigYaml": text}}


def pod_of(objects):
    return objects["Deployment", "oncue"]["spec"]["template"]["spec"]


class Rendering(PlaneTest):
    maxDiff = None

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name


class Agreement(Rendering):
    def assert_same(self, rendered, printed, left_to_replicas):
        printed.pop(("Namespace", "batch"))
        self.assertEqual(rendered.keys(), printed.keys())
        for key in printed:
            for hook in printed[key].get("webhooks", []):
                for field in left_to_replicas:
                    hook.pop(field, None)
            for each in rendered[key], printed[key]:
                if "rules" in each:
                    each["rules"] = sorted(grants(each))
                if key[0] == "CustomResourceDefinition":
                    each["metadata"].pop("annotations", None)
            self.assertEqual(rendered[key], printed[key])

    def test_the_generated_files_are_current(self):
        run(ROOT / "config" / "generate", ONCUE, self.folder)
        names = [file.relative_to(self.folder) for file in self.folder.rglob("*.yaml")]
        self.assertEqual(len(names), 3)
        for name in names:
            self.assertTrue((self.folder / name).read_text() == (ROOT / "config" / name).read_text(),
                            f"config/{name} is out of date; run ./dev generate")

    def test_the_chart_has_the_programs_version(self):
        version = re.search(r"\d+\.\d+\.\d+", oncue("--version")).group()
        self.assertIn(f"version: {version}\nappVersion: {version}\n", (CHART / "Chart.yaml").read_text())

    def test_the_chart_agrees_in_every_mode(self):
        for mode, text in itertools.product(MODES, ["", (ROOT / "config/all-kinds.yaml").read_text(), UNUSUAL]):
            with self.subTest(mode=mode, configuration=text[-40:]):
                options = ["--config", self.write("configuration.yaml", text)] if text else []
                self.assert_same(
                    chart(mode=mode, kueue={"fullname": "old"}, ignoreUnsupported=True, **configured(text)),
                    manifests("-n", "batch", "--kueue-name", "old", "--ignore-unsupported", *MODES[mode], *options),
                    SCOPE)

    def test_the_chart_agrees_about_kubeconfigs(self):
        for mode, secrets in itertools.product(MODES, [[], ["east", "west"]]):
            options = [f"--multikueue-secret={name}" for name in secrets] or ["--multikueue"]
            self.assert_same(chart(mode=mode, multiKueue={"enabled": True, "secrets": secrets}),
                             manifests("-n", "batch", *MODES[mode], *options), SCOPE)

    def test_the_kustomize_base_agrees_in_another_namespace(self):
        (self.folder / "config").symlink_to(ROOT / "config")
        self.write("kustomization.yaml", "namespace: batch\nresources: [config/kustomize]")
        self.assert_same(objects_in(run("kubectl", "kustomize", self.folder)), manifests("-n", "batch"), SCOPE[1:])


class Manifests(Rendering):
    def test_all_that_uninstall_deletes_has_the_label(self):
        everything = chart(enableCertManager=True, **MONITORED)
        for (kind, name), each in [*manifests().items(), *everything.items()]:
            self.assertEqual(each["metadata"].get("labels", {}).get("app.kubernetes.io/name") == "oncue",
                             kind not in ("Namespace", "CustomResourceDefinition"), name)

    def test_shadow_mode_can_store_nothing(self):
        objects = manifests("--shadow")
        self.assertEqual({kind for kind, _ in objects},
                         {"ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Service", "Deployment"})
        allowed = grants(objects["ClusterRole", "oncue"])
        self.assertEqual({(resource, verb) for _, resource, _, verb in allowed
                          if verb not in ("get", "list", "watch") or resource in ("leases", "secrets")},
                         {("tokenreviews", "create"), ("subjectaccessreviews", "create")})
        self.assertLessEqual({("ray.io", "rayjobs", "", "watch"), ("", "configmaps", "kueue-manager-config", "get")},
                             allowed)
        self.assertEqual(pod_of(objects)["containers"][0]["args"], ["attach", "--log-format", "json", "--shadow"])

    def test_only_a_manager_may_read_other_secrets_and_only_in_its_namespace(self):
        def secret_rights(*options):
            return {(role["metadata"].get("namespace"), name, verb) for role in manifests(*options).values()
                    if "rules" in role for group, resource, name, verb in grants(role)
                    if group in ("", "*") and resource in ("secrets", "*") and name != "oncue-authority"}

        for options in MODES.values():
            self.assertEqual(secret_rights(*options), set())
        self.assertEqual(secret_rights("--multikueue"), {("kueue-system", "", "get")})
        self.assertEqual(secret_rights("--multikueue-secret", "east"), {("kueue-system", "east", "get")})

    def test_a_worker_grants_only_what_the_managers_configuration_needs(self):
        def resources(text):
            objects = manifests("--worker-access", "--config", self.write("configuration.yaml", text))
            self.assertEqual({kind for kind, _ in objects},
                             {"ServiceAccount", "Secret", "ClusterRole", "ClusterRoleBinding"})
            return {resource for _, resource, _, _ in grants(objects["ClusterRole", "oncue-manager"])}

        self.assertEqual(resources(HEAD), {"workloads", "jobs"})
        self.assertEqual(resources(HEAD + "multiKueue: {dispatcherName: oncue/earliest-start}\n"
                                          "featureGates: {MultiKueueOrchestratedPreemption: true}"),
                         {"workloads", "workloads/status", "jobs", "explanations"})
        self.assertEqual(resources(UNUSUAL),
                         {"workloads", "pods", "statefulsets", "rayservices", "renders", "queries", "passes", "runs"})
        self.assertIn("excludes", run(ONCUE, "manifests", "--worker-access", "--shadow", fails=True))

    def test_only_a_take_over_may_stop_kueue(self):
        stop = "apps", "deployments", "old-controller-manager", "patch"
        for mode, options in MODES.items():
            allowed = grants(manifests("--kueue-name", "old", *options)["ClusterRole", "oncue"])
            self.assertEqual(stop in allowed, mode == "takeover")

    def test_the_webhooks_for_jobs_spare_unmanaged_namespaces(self):
        selector = {"matchLabels": {"a": "b"}, "matchExpressions": [{"key": "c", "operator": "Exists"}]}
        text = f"{HEAD}managedJobsNamespaceSelector: {json.dumps(selector)}"
        objects = manifests("-n", "batch", "--config", self.write("configuration.yaml", text))
        system = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system", "batch"]}
        for kind in "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
            self.assertEqual(objects[kind, "oncue"]["webhooks"][0]["namespaceSelector"],
                             selector | {"matchExpressions": [system, *selector["matchExpressions"]]})

    def test_options_that_contradict_are_refused(self):
        file = self.write("configuration.yaml", HEAD + "namespace: other")
        self.assertIn("`namespace: other`; remove one", oncue("manifests", "-n", "batch", "--config", file, code=1))
        self.assertIn("give --config too", oncue("manifests", "--shadow", "--job-kind", file, code=1))
        self.assertIn("--namespace: must be", run(ONCUE, "manifests", "-n", "Batch", fails=True))


class Values(Rendering):
    def test_kueues_values_reach_the_pod_and_the_configuration(self):
        placement = {"nodeSelector": {"pool": "system"}, "tolerations": [{"operator": "Exists"}], "hostNetwork": True,
                     "dnsPolicy": "ClusterFirstWithHostNet", "imagePullSecrets": [{"name": "pull"}]}
        note = {"note": "{{ fail }}: 'a'\n\"b\""}
        objects = chart(enableCertManager=True, **configured(UNUSUAL), controllerManager=placement | {
            "replicas": 3, "featureGates": [{"name": "PartialAdmission", "enabled": False}],
            "podDisruptionBudget": {"minAvailable": "50%"}, "livenessProbe": {"periodSeconds": 20},
            "manager": {"image": {"repository": "example.com/kueue/oncue", "tag": "v1"}, "podAnnotations": note,
                        "priorityClassName": "high", "resources": {"limits": {"memory": "512Mi"}}}})
        pod, deployment = pod_of(objects), objects["Deployment", "oncue"]["spec"]
        self.assertEqual(pod, pod | placement | {"priorityClassName": "high"})
        self.assertEqual((deployment["replicas"], deployment["template"]["metadata"]["annotations"]["note"]),
                         (3, note["note"]))
        (container,) = pod["containers"]
        self.assertEqual(container["image"], "example.com/kueue/oncue:v1")
        self.assertEqual(container["resources"]["limits"], {"memory": "512Mi"})
        self.assertEqual(container["livenessProbe"]["periodSeconds"], 20)
        self.assertEqual(objects["PodDisruptionBudget", "oncue"]["spec"]["minAvailable"], "50%")
        self.assertEqual(objects["Certificate", "oncue"]["spec"]["dnsNames"], ["oncue.batch.svc"])
        text = objects["ConfigMap", "oncue"]["data"]["configuration.yaml"]
        self.assertIn("featureGates:\n  PartialAdmission: false\n", text)
        self.assertIn("internalCertManagement:\n  enable: false\n", text)
        self.assertIn("renders/finalizers", oncue("manifests", "--config", self.write("configuration.yaml", text)))

    def test_a_value_that_is_not_acted_on_gets_a_warning(self):
        def warnings(**values):
            return re.findall(r"^WARNING: (\S+)", helm(values, "install", "--dry-run=client"), re.M)

        self.assertEqual(warnings(enableKueueViz=False), [])
        self.assertEqual(warnings(multiKueue={"secrets": ["east"]}), ["multiKueue.secrets"])
        self.assertEqual(
            warnings(mode="shadow", enableKueueViz=True, fullnameOverride="kueue", controllerManager={
                "featureGates": [{"name": "PartialAdmission", "enabled": True}], "manager": {"logLevel": 3}}),
            ["controllerManager.featureGates", "controllerManager.manager.logLevel", "enableKueueViz",
             "fullnameOverride"])

    def test_a_bad_value_is_refused_by_name(self):
        for values, complaint in [
                ({"mode": "take-over"}, "mode.*'install', 'shadow', 'takeover'"),
                ({"controllerManager": {"replica": 3}}, "controllerManager.*'replica' not allowed"),
                ({"controllerManager": {"manager": {"image": {"repository": "example.com/kueue/kueue"}}}},
                 "image.repository: example.com/kueue/kueue is Kueue's image"),
                (configured("a: [b"), "controllerManagerConfigYaml: correct its YAML"),
                (configured("kind: ConfigMap"), "controllerManagerConfigYaml: give one document of kind Configuration"),
                (configured(HEAD + "namespace: other"), "`namespace: other`, but the release is in batch")]:
            with self.subTest(complaint):
                self.assertRegex(helm(values, fails=True), complaint)


class Monitoring(Rendering):
    def setUp(self):
        super().setUp()
        self.objects = chart(**MONITORED)
        self.alerts = self.objects["PrometheusRule", "oncue"]["spec"]

    def test_the_service_monitor_finds_the_metrics_port(self):
        monitor, service = self.objects["ServiceMonitor", "oncue"]["spec"], self.objects["Service", "oncue"]
        self.assertLessEqual(monitor["selector"]["matchLabels"].items(), service["metadata"]["labels"].items())
        self.assertIn(monitor["endpoints"][0]["port"], [port["name"] for port in service["spec"]["ports"]])

    def test_the_alerts_fire_when_they_should(self):
        self.write("alerts.json", json.dumps(self.alerts))
        tests = shutil.copy(ROOT / "tests/end_to_end/alert_tests.yaml", self.folder)
        self.assertIn("SUCCESS", run("promtool", "test", "rules", tests))

    def test_the_queries_parse_and_name_only_metrics_that_exist(self):
        dashboard = json.loads(self.objects["ConfigMap", "oncue-dashboard"]["data"]["oncue.json"])
        queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
        rules = {"groups": [{"name": "panels", "rules": [
            {"record": f"panel{index}", "expr": query} for index, query in enumerate(queries)]}]}
        self.assertIn("SUCCESS", run("promtool", "check", "rules", self.write("panels.json", json.dumps(rules))))

        budget = {"apiVersion": "accounting.oncue/v1", "kind": "Budget", "metadata": {"name": "team"},
                  "spec": {"clusterQueues": ["main"], "period": "Day", "hours": {"cpu": 1}}}
        worker = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "MultiKueueCluster", "metadata": {"name": "east"},
                  "spec": {"clusterSource": {"kubeConfig": {"location": "east"}}}}
        server = self.serve("--play", "-f", self.manifests("all", *queues(1), budget, worker, job("one")))
        server.until("ClusterQueue", counts(admitted=1))
        server.kubectl("patch", "cq/main", "--type=merge", "-p", '{"spec": {"stopPolicy": "HoldAndDrain"}}')
        server.until("ClusterQueue", counts(admitted=0))
        served = set(re.findall(r"^\w+", server.get("/metrics")[1], re.M))
        named = set(re.findall(r"\b(?:kueue|oncue)_\w+", json.dumps([dashboard, self.alerts])))
        self.assertEqual(named - served, SHADOW_METRICS)


main(needs=["kubectl", "helm", "promtool"])
