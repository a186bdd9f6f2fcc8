"""Builds and unpacks images, and runs a container of a Pod under runc."""
import dataclasses
import functools
import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from plane import ROOT

# Its value begins the names of the containers, and so of their cgroups.
RUN_VARIABLE = "ONCUE_TEST_NODE"
DEFAULT_SECCOMP = Path("/usr/share/containers/seccomp.json")


@dataclasses.dataclass
class Image:
    root: Path
    # As in an OCI image: Entrypoint, Cmd, Env and User.
    config: dict


@functools.cache
def image_of(program):
    """Builds the image of an oncue program as `./dev image` does, and unpacks it."""
    folder = Path(tempfile.mkdtemp())
    subprocess.run([ROOT / "config/image/build", program, folder / "image.tar"], check=True, stdout=subprocess.PIPE)
    with tarfile.open(folder / "image.tar") as archive:
        def blob(descriptor):
            return archive.extractfile("blobs/" + descriptor["digest"].replace(":", "/"))

        manifest = json.load(blob(json.load(archive.extractfile("index.json"))["manifests"][0]))
        (folder / "root").mkdir()
        for layer in manifest["layers"]:
            subprocess.run(["tar", "-xzC", folder / "root"], input=blob(layer).read(), check=True)
        return Image(folder / "root", json.load(blob(manifest["config"]))["config"])


def in_bytes(quantity):
    number, unit, binary = re.fullmatch(r"(\d+)([kKMG]?)(i?)", quantity).groups()
    return int(number) * (1024 if binary else 1000) ** " KMG".index(unit.upper() or " ")


def default_seccomp():
    """Podman's default profile, as it applies to a process without capabilities."""
    profile = json.loads(DEFAULT_SECCOMP.read_text())
    return profile | {"syscalls": [rule for rule in profile["syscalls"] if not rule.get("includes", {}).get("caps")]}


class Container:
    """`volumes` maps the Pod's volumes to folders. `network` is the path of a network namespace."""

    def __init__(self, bundle, image, pod, variables, volumes, network):
        self.name = f"{os.environ[RUN_VARIABLE]}-{pod['metadata']['uid']}"
        shutil.rmtree(bundle, ignore_errors=True)
        shutil.copytree(image.root, bundle / "rootfs", symlinks=True)
        subprocess.run(["runc", "spec", "--bundle", bundle], check=True)
        spec = json.loads((bundle / "config.json").read_text())
        (container,) = pod["spec"]["containers"]
        security = pod["spec"].get("securityContext", {}) | container.get("securityContext", {})

        user, _, group = image.config.get("User", "0").partition(":")
        user, group = security.get("runAsUser", int(user)), security.get("runAsGroup", int(group or 0))
        assert user or not security.get("runAsNonRoot"), "the container has runAsNonRoot, but would run as root"
        command = container.get("command") or image.config["Entrypoint"]
        arguments = container.get("args") or ([] if container.get("command") else image.config.get("Cmd", []))
        asked = security.get("capabilities", {})
        capabilities = [f"CAP_{name}" for name in asked.get("add", [])] + [
            name for name in spec["process"]["capabilities"]["bounding"]
            if not {"ALL", name.removeprefix("CAP_")} & set(asked.get("drop", []))]
        spec["process"] = {
            "user": {"uid": user, "gid": group}, "args": command + arguments, "cwd": "/",
            "env": image.config.get("Env", []) + [f"{name}={value}" for name, value in variables.items()],
            "capabilities": dict.fromkeys(["bounding", "effective", "permitted"], capabilities),
            "noNewPrivileges": security.get("allowPrivilegeEscalation") is False}
        spec["root"]["readonly"] = security.get("readOnlyRootFilesystem", False)
        spec["hostname"] = pod["metadata"]["name"]
        spec["mounts"] += [
            {"destination": mount["mountPath"], "source": str(volumes[mount["name"]] / mount.get("subPath", "")),
             "type": "bind", "options": ["bind", "ro" if mount.get("readOnly") else "rw"]}
            for mount in container.get("volumeMounts", [])]
        linux = spec["linux"]
        next(each for each in linux["namespaces"] if each["type"] == "network")["path"] = network
        if limit := container["resources"].get("limits", {}).get("memory"):
            linux["resources"]["memory"] = {"limit": in_bytes(limit)}
        if security.get("seccompProfile", {}).get("type") == "RuntimeDefault":
            linux["seccomp"] = default_seccomp()
        (bundle / "config.json").write_text(json.dumps(spec))
        self.process = subprocess.Popen(["runc", "run", "--bundle", bundle, self.name], stdin=subprocess.DEVNULL,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")

    def signal(self, name):
        subprocess.run(["runc", "kill", self.name, name], capture_output=True)

    def pid(self):
        return json.loads(subprocess.check_output(["runc", "state", self.name]))["pid"]

    def memory_limit(self):
        """In bytes, as its cgroup has it."""
        stats = json.loads(subprocess.check_output(["runc", "events", "--stats", self.name]))
        return stats["data"]["memory"]["usage"]["limit"]

    def stop(self, grace_seconds):
        """Returns the exit code."""
        self.signal("TERM" if grace_seconds else "KILL")
        while True:
            try:
                return self.process.wait(grace_seconds)
            except subprocess.TimeoutExpired:
                # A signal is lost if runc has not made the container yet.
                self.signal("KILL")
                grace_seconds = 0.2
