"""Installs Kueue on a test's cluster: the real one if it is given, and otherwise its objects without its program.

ONCUE_KUEUE_PROGRAM names a static build of Kueue's manager, and ONCUE_KUEUE_MANIFESTS the manifests of that release.
"""
import base64
import json
import os
import shutil
from pathlib import Path

import yaml

from cluster import free_port
from containers import Image
from plane import ROOT

PROGRAM, MANIFESTS = os.environ.get("ONCUE_KUEUE_PROGRAM"), os.environ.get("ONCUE_KUEUE_MANIFESTS")
NAMESPACE, DEPLOYMENT = "kueue-system", "deployment/kueue-controller-manager"
ALL_KINDS = ROOT / "config" / "all-kinds.yaml"
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap",
              "metadata": {"name": "kueue-manager-config", "namespace": NAMESPACE},
              "data": {"controller_manager_config.yaml": ALL_KINDS.read_text()}}


def webhooks(kind):
    """They have no rules, so nothing calls them."""
    service = {"namespace": NAMESPACE, "name": "kueue-webhook-service"}
    return {"apiVersion": "admissionregistration.k8s.io/v1", "kind": f"{kind}WebhookConfiguration",
            "metadata": {"name": f"kueue-{kind.lower()}-webhook-configuration"},
            "webhooks": [{"name": f"{kind[0].lower()}workload.kb.io", "admissionReviewVersions": ["v1"],
                          "sideEffects": "None", "clientConfig": {"service": service}}]}


def idle_objects():
    labels = {"control-plane": "controller-manager"}
    manager = {"name": "manager", "image": "example.com/idle", "args": ["--config=/etc/kueue/settings.yaml"],
               "volumeMounts": [{"name": "settings", "mountPath": "/etc/kueue"}]}
    volume = {"name": "settings", "configMap": {
        "name": "kueue-manager-config", "items": [{"key": "controller_manager_config.yaml", "path": "settings.yaml"}]}}
    deployment = {"apiVersion": "apps/v1", "kind": "Deployment",
                  "metadata": {"name": "kueue-controller-manager", "namespace": NAMESPACE},
                  "spec": {"replicas": 2, "selector": {"matchLabels": labels}, "template": {
                      "metadata": {"labels": labels}, "spec": {"containers": [manager], "volumes": [volume]}}}}
    return [CONFIG_MAP, deployment, webhooks("Mutating"), webhooks("Validating")]


def install(cluster, pods):
    folder = Path(cluster.folder, "kueue")
    folder.mkdir()
    shutil.copy(PROGRAM, folder / "manager")
    cluster.kubectl("apply", "--server-side", "-f", MANIFESTS)
    ports = "health: {healthProbeBindAddress: ':8081'}\nmetrics: {bindAddress: ':8443'}\n"
    cluster.apply(CONFIG_MAP | {"data": {"controller_manager_config.yaml": ALL_KINDS.read_text() + ports}})
    image = cluster.kubectl("get", "-n", NAMESPACE, DEPLOYMENT, "-o", "jsonpath={..containers[0].image}")
    pods.images[image] = Image(folder, {"Entrypoint": ["/manager"], "User": "65532"})
    cluster.kubectl("delete", "pods", "-n", NAMESPACE, "--all")
    # Kueue writes its certificate to a Secret that it mounts, and the Pod runner fills volumes only at a start.
    cluster.kubectl("wait", "-n", NAMESPACE, "secret/kueue-webhook-server-cert", "--for=jsonpath={.data}",
                    "--timeout=5m")
    cluster.kubectl("delete", "pods", "-n", NAMESPACE, "--all")
    cluster.kubectl("wait", "-n", NAMESPACE, DEPLOYMENT, "--for=jsonpath={.status.readyReplicas}=1", "--timeout=5m")


def install_on_loopback(cluster, settings, program, manifests):
    """For a cluster without Nodes. Returns the command that runs Kueue."""
    port, authority = free_port(), base64.b64encode(cluster.certificate.read_bytes()).decode()
    settings = {"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration"} | settings
    objects = [each for each in yaml.load_all(Path(manifests).read_text(), yaml.CSafeLoader)
               if each and each["kind"] != "APIService"]

    def redirect(hook):
        route = hook["clientConfig"]["service"]["path"]
        hook["clientConfig"] = {"url": f"https://127.0.0.1:{port}{route}", "caBundle": authority}
    for each in objects:
        if each["kind"] == "ConfigMap":
            settings = yaml.safe_load(each["data"]["controller_manager_config.yaml"]) | settings
            each["data"]["controller_manager_config.yaml"] = json.dumps(settings)
        for hook in each.get("webhooks", []):
            redirect(hook)
        if conversion := each.get("spec", {}).get("conversion", {}).get("webhook"):
            redirect(conversion)
    cluster.apply(*objects)
    cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
    file = cluster.folder / "kueue.json"
    file.write_text(json.dumps(settings | {
        "health": {"healthProbeBindAddress": "0"}, "metrics": {"bindAddress": "0"},
        "webhook": {"host": "127.0.0.1", "port": port, "certDir": str(cluster.folder)},
        "internalCertManagement": {"enable": False}, "featureGates": {"VisibilityOnDemand": False},
        "leaderElection": settings["leaderElection"] | {"resourceNamespace": NAMESPACE}}))
    token = cluster.kubectl("create", "token", "-n", NAMESPACE, "kueue-controller-manager", "--duration=8h").strip()
    return [*with_its_own_etc(cluster), program, f"--kubeconfig={cluster.kubeconfig_for('kueue', token)}",
            f"--config={file}"]


def with_its_own_etc(cluster):
    """Kueue reads a certificate from a fixed place in /etc, even with metrics off."""
    certificates = cluster.folder / "etc" / "kueue" / "metrics" / "certs"
    certificates.mkdir(parents=True)
    for file in cluster.certificate, cluster.key:
        shutil.copy(file, certificates)
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"',
            cluster.folder / "etc"]
