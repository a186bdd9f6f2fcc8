"""A workload's footprint against the Pod that kube-apiserver makes of its template.

FOOTPRINT_PODS sets the number of random templates, and FOOTPRINT_SEED the seed.
"""
import json
import math
import os
import random
from collections import Counter
from decimal import Decimal

from cluster import TOOLS, ClusterTest, kueue_object, queues
from plane import main, path
from scenario import amount, condition

PODS = int(os.environ.get("FOOTPRINT_PODS", 120))
SEED = int(os.environ.get("FOOTPRINT_SEED", 1))
# Each in rising order.
AMOUNTS = {"cpu": ["0.0015", "100m", "0.5", "1", "1500m", "2", "4", "16", "64"],
           "memory": ["1M", "100Mi", "129e6", "500M", "1Gi", "1.5Gi", "4G", "16Gi", "64Gi"],
           "ephemeral-storage": ["1M", "1Mi", "10M", "1G", "1Gi", "2G", "5G", "20G", "100G"]}
CLASSES = {"plain": {}, "heavy": {"overhead": {"podFixed": {"cpu": "250m", "memory": "120Mi"}}},
           "pinned": {"overhead": {"podFixed": {"cpu": "1"}}, "scheduling": {"nodeSelector": {"pool": "boxed"}}}}


def requirements(draw, names, steps):
    resources = {"requests": {}, "limits": {}}
    for name in names:
        low, high = sorted(draw.choices(steps, k=2))
        for side, step in ("requests", low), ("limits", high):
            if draw.random() < 0.4:
                resources[side][name] = AMOUNTS[name][step]
    return resources


def container(draw, name):
    resources = requirements(draw, AMOUNTS, range(6))
    if draw.random() < 0.2:
        count = str(draw.randint(1, 4))
        for side in draw.choice([["limits"], ["limits", "requests"]]):
            resources[side]["example.com/gpu"] = count
    if "memory" in resources["limits"] and draw.random() < 0.2:
        resources["limits"]["hugepages-2Mi"] = draw.choice(["2Mi", "8Mi"])
    return {"name": name, "image": "busybox", "resources": resources}


def pod_spec(draw):
    spec = {"containers": [container(draw, f"c{index}") for index in range(draw.randint(1, 3))],
            "initContainers": [container(draw, f"i{index}") | draw.choice([{}, {"restartPolicy": "Always"}])
                               for index in range(draw.choice([0, 0, 1, 3]))]}
    if draw.random() < 0.5:
        # As in a stored template. A bare Pod's containers are summed before they are rounded, and so refused.
        spec = json.loads(json.dumps(spec).replace("0.0015", "2m"))
        spec["resources"] = requirements(draw, ["cpu", "memory"], range(5, 9))
        if "memory" in spec["resources"]["limits"] and draw.random() < 0.3:
            spec["resources"]["limits"]["hugepages-2Mi"] = "64Mi"
    if draw.random() < 0.5:
        spec["runtimeClassName"] = draw.choice([*CLASSES, *CLASSES, "missing"])
        spec["nodeSelector"] = draw.choice([{}, {"pool": "boxed"}, {"pool": "open"}])
    return spec


def limit_ranges(draw, namespace):
    """One for each resource, since Kubernetes applies two for the same in no fixed order."""
    for name in draw.sample(list(AMOUNTS), draw.randint(0, 3)):
        low, high = sorted(draw.choices(range(1, 7), k=2))
        steps = {"min": 0, "defaultRequest": low, "default": high, "max": max(high, draw.randint(4, 8))}
        items = [{"type": "Container"} | {field: {name: AMOUNTS[name][step]} for field, step in steps.items()
                                          if draw.random() < 0.5}]
        if "default" in items[0] and draw.random() < 0.5:
            items.append({"type": "Pod", "max": {name: AMOUNTS[name][draw.randint(6, 8)]}})
        yield {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": name, "namespace": namespace},
               "spec": {"limits": items}}


def amounts(resources):
    return Counter({name: Decimal(amount(value)) for name, value in resources.items()})


def requests_of(pod):
    """What kube-scheduler reserves for a stored Pod. It reads no limits."""
    def asked(holder):
        return amounts(holder.get("resources", {}).get("requests", {}))

    sidecars, peak = Counter(), Counter()
    for each in pod.get("initContainers", []):
        peak |= sidecars + asked(each)
        if "restartPolicy" in each:
            sidecars += asked(each)
    total = Counter({**(sum(map(asked, pod["containers"]), sidecars) | peak), **asked(pod)})
    total += amounts(pod.get("overhead", {}))
    return {name: value if name == "cpu" else math.ceil(value) for name, value in total.items()}


class Footprints(ClusterTest):
    def make_surroundings(self, draw):
        namespaces = [f"team{index}" for index in range(max(PODS // 8, 1))]
        objects = queues(0) + [{"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": name},
                                "handler": name} | fields for name, fields in CLASSES.items()]
        for name in namespaces:
            queue = kueue_object("LocalQueue", "main", {"clusterQueue": "main"})
            queue["metadata"]["namespace"] = name
            objects += [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}, queue,
                        *limit_ranges(draw, name)]
        return namespaces, objects

    def test_a_footprint_is_what_the_pod_will_ask_for(self):
        draw, call = random.Random(SEED), self.cluster.client.call
        kubeconfig = self.cluster.apply_manifests()
        namespaces, objects = self.make_surroundings(draw)
        # The queues need the webhooks. The rest goes first, so that both caches have it before any Pod comes.
        self.cluster.apply(*(each for each in objects if "kueue" not in each["apiVersion"]))
        self.lead(kubeconfig)
        self.cluster.apply(*(each for each in objects if "kueue" in each["apiVersion"]))
        cases = {}
        for index in range(PODS):
            metadata, spec = {"name": f"case{index}", "namespace": draw.choice(namespaces)}, pod_spec(draw)
            cases[metadata["name"]] = spec, *call("POST", path("Pod", metadata["namespace"]) + "?dryRun=All", {
                "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
            workload = kueue_object("Workload", "", {"queueName": "main", "podSets": [{"template": {"spec": spec}}]})
            code, answer = call("POST", path("Workload", metadata["namespace"]), workload | {"metadata": metadata})
            self.assertEqual(code, 201, answer)

        def judged(workload):
            return ("resourceRequests" in workload.get("status", {})
                    or condition(workload, "QuotaReserved").get("message", "").startswith("pod set main:"))
        workloads = self.cluster.until("Workload", lambda found: sum(map(judged, found.values())) == PODS)
        for name, (spec, code, answer) in cases.items():
            shown = workloads[name]["status"].get("resourceRequests")
            charged = shown and dict(amounts(shown[0].get("resources", {})))
            said = answer.get("message") or condition(workloads[name], "QuotaReserved").get("message")
            with self.subTest(name, seed=SEED):
                self.assertIn(code, (201, 403, 422))
                self.assertEqual(charged, requests_of(answer["spec"]) if code == 201 else None,
                                 f"{said}\n{json.dumps(spec)}")
        made = sum(code == 201 for _, code, _ in cases.values())
        print(f"{made} Pods were made, and {PODS - made} refused")
        self.assertTrue(PODS / 3 < made < PODS)


main(needs=TOOLS)
