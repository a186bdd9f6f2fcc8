"""What requests below the limits cost `serve`, at one size and at ten times that.

A case prepares a fresh server, yields, and then does what is measured.
"""
import contextlib
import http.client
import json
import resource
import ssl
from pathlib import Path

from cluster import job, kueue_object, queues
from plane import Server, counts, path

JOBS, ONE_JOB = path("Job", "default"), path("Job", "default", "one")
APPLY, MERGE = "application/apply-patch+yaml", "application/merge-patch+json"
STRATEGIC = "application/strategic-merge-patch+json"
CASES = {}


def case(name, size):
    return lambda steps: CASES.setdefault(name, (size, steps))


class Probe(Server):
    def __init__(self, data):
        super().__init__(data)
        self.tls = ssl.create_default_context(cafile=data / "ca.pem")
        self.token = (data / "token").read_text()
        self.links = contextlib.ExitStack()
        self.link = self.connect()

    def connect(self):
        link = http.client.HTTPSConnection(self.url.removeprefix("https://"), context=self.tls)
        return self.links.enter_context(contextlib.closing(link))

    def ask(self, link, method, route, body=None, media="application/json"):
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        link.request(method, route, text, {"Authorization": f"Bearer {self.token}", "Content-Type": media})
        return link.getresponse()

    def send(self, *request, code=None):
        response = self.ask(self.link, *request)
        text = response.read()
        if response.status not in ([code] if code else [200, 201]):
            raise RuntimeError(f"{request[:2]}: {response.status} {text[:300]}")
        return text


def job_with(variables=0, **metadata):
    body = job("one")
    body["metadata"] |= metadata
    body["spec"]["template"]["spec"]["containers"][0]["env"] = [
        {"name": f"V{number}", "value": "x"} for number in range(variables)]
    return body


def names(count):
    return [f"example.org/f{number}" for number in range(count)]


@case("a Job's variables, in JSON", 2000)
def variables(server, count):
    yield
    server.send("POST", JOBS, job_with(count))
    server.until("Workload", len)


@case("the same in YAML, each with an alias", 2000)
def aliases(server, count):
    text = ("metadata: {name: one, labels: {a: &a x}}\nspec:\n template:\n  spec:\n   restartPolicy: Never\n"
            "   containers:\n   - name: a\n     image: a\n     env:\n")
    yield
    server.send("POST", JOBS, text + "".join(f"     - name: V{each}\n       value: *a\n" for each in range(count)),
                "application/yaml")


@case("errors in one object", 2000)
def errors(server, count):
    yield
    server.send("POST", JOBS, job_with(labels={f"bad key {number}": "x" for number in range(count)}), code=422)


@case("unknown fields", 2000)
def unknown_fields(server, count):
    flavor = kueue_object("ResourceFlavor", "one", dict.fromkeys(names(count), 1))
    yield
    server.send("POST", path("ResourceFlavor") + "?fieldValidation=Strict", flavor, code=400)


@case("list items that an apply removes", 2000)
def applying(server, count):
    route = ONE_JOB + "?fieldManager=a"
    server.send("PATCH", route, job_with(finalizers=names(count)), APPLY)
    yield
    server.send("PATCH", route, job_with(finalizers=names(count)[::2]), APPLY)


@case("list items that a strategic patch removes", 2000)
def patching(server, count):
    server.send("POST", JOBS, job_with(finalizers=names(count)))
    yield
    server.send("PATCH", ONE_JOB, {"metadata": {"$deleteFromPrimitiveList/finalizers": names(count)}}, STRATEGIC)


@case("keys that it retains", 2000)
def retaining(server, count):
    server.send("POST", JOBS, job_with(annotations=dict.fromkeys(names(count), "")))
    yield
    server.send("PATCH", ONE_JOB, {"metadata": {"annotations": {"$retainKeys": names(count)[::2]}}}, STRATEGIC)


@case("operations of a JSON patch", 1000)
def operations(server, count):
    server.send("POST", JOBS, job_with(finalizers=names(count)))
    yield
    server.send("PATCH", ONE_JOB, [{"op": "remove", "path": "/metadata/finalizers/0"}] * count,
                "application/json-patch+json")


@case("finalizers of an object that is being deleted", 2000)
def deleting(server, count):
    server.send("POST", JOBS, job_with(finalizers=names(count)))
    server.send("DELETE", ONE_JOB)
    yield
    server.send("PATCH", ONE_JOB, {"metadata": {"finalizers": names(count)[1:]}}, MERGE)


@case("managers of an object that is applied", 50)
def managers(server, count):
    for number in range(count):
        server.send("PATCH", f"{ONE_JOB}?fieldManager=m{number}", job_with(annotations={f"a{number}": "x"}), APPLY)
    yield
    server.send("PATCH", f"{ONE_JOB}?fieldManager=a", job_with(finalizers=names(count)), APPLY)


@case("admission gates, of which one is lifted", 500)
def gates(server, count):
    def gated(by):
        return job_with(annotations={"kueue.x-k8s.io/admission-gated-by": ",".join(by)})

    server.send("POST", JOBS, gated(names(count)))
    yield
    server.send("PATCH", ONE_JOB, {"metadata": gated(names(count)[1:])["metadata"]}, MERGE)


@case("dependents of an object that is deleted in the foreground", 1000)
def dependents(server, count):
    uid = json.loads(server.send("POST", path("Cohort"), kueue_object("Cohort", "one", {})))["metadata"]["uid"]
    owner = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "Cohort", "name": "one", "uid": uid,
             "blockOwnerDeletion": True}
    for number in range(count):
        server.send("POST", path("Lease", "default"), {"metadata": {"name": f"l{number}", "ownerReferences": [owner]}})
    yield
    server.send("DELETE", path("Cohort", name="one") + "?propagationPolicy=Foreground")


@case("objects in a namespace that is deleted", 1000)
def contents(server, count):
    server.send("POST", path("Namespace"), {"metadata": {"name": "one"}})
    for number in range(count):
        server.send("POST", path("Lease", "one"), {"metadata": {"name": f"l{number}"}})
    yield
    server.send("DELETE", path("Namespace", name="one"))


@case("tolerations of a Job that is admitted", 2000)
def tolerations(server, count):
    for each in queues(1):
        server.send("POST", path(each["kind"], "default"), each)
    body = job("one")
    body["spec"]["template"]["spec"]["tolerations"] = [{"key": f"k{number}"} for number in range(count)]
    yield
    server.send("POST", JOBS, body)
    server.until("Job", lambda jobs: not jobs["one"]["spec"]["suspend"])


@case("containers of a Job that is admitted", 1000)
def containers(server, count):
    for each in queues(count):
        server.send("POST", path(each["kind"], "default"), each)
    body = job("one")
    pod = body["spec"]["template"]["spec"]
    pod["containers"] = [pod["containers"][0] | {"name": f"c{number}"} for number in range(count)]
    yield
    server.send("POST", JOBS, body)
    server.until("Job", lambda jobs: not jobs["one"]["spec"]["suspend"])


@case("resources that a waiting Job asks for", 1000)
def resources(server, count):
    for each in queues(count):
        server.send("POST", path(each["kind"], "default"), each)
    body = job("one")
    body["spec"]["template"]["spec"]["containers"][0]["resources"] = {
        "limits": dict.fromkeys(names(count), "1")}
    yield
    server.send("POST", JOBS, body)
    server.until("ClusterQueue", counts(pending=1))


@case("objects in a page", 1000)
def page(server, count):
    for number in range(count):
        server.send("POST", path("ResourceFlavor"), kueue_object("ResourceFlavor", f"f{number}", {}))
    yield
    server.send("GET", path("ResourceFlavor") + f"?limit={count}")


@case("connections", 300)
def connections(server, count):
    yield
    for _ in range(count):
        server.ask(server.connect(), "GET", "/readyz").read()


@case("watches, each told of 20 changes", 100)
def watches(server, count):
    yield
    streams = [server.ask(server.connect(), "GET", path("Topology") + "?watch=1") for _ in range(count)]
    for number in range(20):
        server.send("POST", path("Topology"), kueue_object("Topology", f"t{number}", {"levels": [{"nodeLabel": "a"}]}))
        for stream in streams:
            stream.readline()


def cost(data, steps, count):
    server = Probe(data)
    with server.links:
        try:
            work = steps(server, count)
            next(work)
            server.send("GET", "/version")
            Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")  # Resets the peak.
            seconds, memory = server.cpu_seconds(), server.memory_mib()
            next(work, None)
            return 1000 * (server.cpu_seconds() - seconds), server.memory_mib("VmHWM") - memory
        finally:
            server.stop()


def sizes(folder):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    found = {}
    for number, (name, (size, steps)) in enumerate(CASES.items()):
        for count in size, 10 * size:
            milliseconds, memory = cost(folder / f"{number}-{count}", steps, count)
            found |= {f"{name}, {count:,}: CPU, ms": milliseconds, f"{name}, {count:,}: more memory, MiB": memory}
    return found
