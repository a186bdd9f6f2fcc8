"""Installs Kueue on a NodeCluster: the real one if it is given, and otherwise its objects without its program.

ONCUE_KUEUE_PROGRAM names a static build of Kueue's manager, and ONCUE_KUEUE_MANIFESTS the manifests of that release.
"""
import os
import shutil
from pathlib import Path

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
