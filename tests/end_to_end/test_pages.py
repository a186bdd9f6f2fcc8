"""The dashboard and the report, in headless Chromium."""
import time

from browser import TOOLS, Browser
from cluster import job, kueue_object, queues
from plane import PlaneTest, counts, is_true, main, oncue, path
from spread import workload

MARKUP = "</script><img src=x onerror='window.broken=1'><b id=injected>bold</b>"


class Pages(PlaneTest):
    def setUp(self):
        super().setUp()
        self.browser = Browser()
        self.addCleanup(self.browser.close)

    def open_dashboard(self, server):
        token = (self.data / "token").read_text()
        self.browser.open(server.url.replace("//", f"//anyone:{token}@") + "/dashboard")

    def check_it_is_sound(self):
        self.assertEqual(self.browser.value_of("[window.broken, document.getElementById('injected')]"), [None, None])
        self.assertEqual(self.browser.value_of(
            "performance.getEntriesByType('resource')"
            ".filter(each => new URL(each.name).origin !== location.origin)"), [])
        self.assertEqual(self.browser.errors(), [])

    def test_the_dashboard_follows_the_cluster_and_shows_markup_as_text(self):
        server = self.serve("-f", self.manifests(
            "queues", *queues(1, admissionChecksStrategy={"admissionChecks": [{"name": "budget"}]}),
            kueue_object("AdmissionCheck", "budget", {"controllerName": "example.com/budget"})))
        self.assertEqual(server.get("/dashboard/", token="wrong")[0], 401)
        self.open_dashboard(server)
        self.browser.until_it_shows("inactive AdmissionCheck budget")
        now = "2026-01-01T00:00:00Z"
        server.client.call("PATCH", path("AdmissionCheck", "", "budget", "status"), {"status": {"conditions": [
            {"type": "Active", "status": "True", "reason": "Up", "message": "", "lastTransitionTime": now}]}})
        marked = job("marked")
        marked["metadata"]["annotations"] = {"note": MARKUP, "provreq.kueue.x-k8s.io/note": MARKUP}
        server.client.call("POST", path("Job", "default"), marked)
        name, = server.until("Workload", lambda found: any(is_true(each, "QuotaReserved") for each in found.values()))
        self.browser.until_it_shows("Job default/marked")
        self.browser.click("Job default/marked")
        self.browser.until_it_shows("It waits for admission check budget")
        server.client.call("PATCH", path("Workload", "default", name, "status"), {"status": {"admissionChecks": [
            {"name": "budget", "state": "Retry", "message": MARKUP, "requeueAfterSeconds": 2 ** 30,
             "lastTransitionTime": now}]}})
        self.browser.until_it_shows("EvictedDueToAdmissionCheck")
        self.browser.until_it_shows(MARKUP)
        self.check_it_is_sound()

    def test_the_dashboard_with_ten_thousand_workloads(self):
        server = self.serve("-f", self.manifests("all", *queues(10), *(workload(f"w{n:04}") for n in range(10000))))
        server.until("ClusterQueue", counts(pending=9990))
        began = time.monotonic()
        self.open_dashboard(server)
        self.browser.until_it_shows("1 to 50 of 10000")
        opened = time.monotonic()
        self.browser.click("Next")
        self.browser.until_it_shows("51 to 100 of 10000")
        turned = time.monotonic()
        self.browser.click("Workload default/w0100")
        self.browser.until_it_shows("number 91 of 9990")
        print(f"10,000 workloads: opens in {opened - began:.1f} s, turns a page in {turned - opened:.1f} s, "
              f"explains in {time.monotonic() - turned:.1f} s")
        self.assertLess(self.browser.value_of("document.querySelectorAll('*').length"), 1000)

    def test_the_usage_page_plots_the_days_and_shows_markup_as_text(self):
        month = time.strftime("%Y-%m", time.gmtime())
        consumer = {"namespace": "default", "localQueue": "main", "clusterQueue": "main", "user": MARKUP}
        totals = [{"flavor": "standard", "resource": "cpu", "used": "9000", "borrowed": "3600"}]
        server = self.serve("-f", self.manifests(
            "all", *queues(1),
            {"apiVersion": "accounting.oncue/v1", "kind": "UsageRecord", "metadata": {"name": f"{month}-part-1"},
             "spec": {"consumers": [{"consumer": consumer, "totals": totals}]}},
            {"apiVersion": "accounting.oncue/v1", "kind": "Budget", "metadata": {"name": "team"},
             "spec": {"clusterQueues": ["main"], "period": "Month", "hours": {"cpu": 10}}}))
        server.kubectl("wait", "budget/team", "--for=jsonpath={.status.spent}=2.5")
        self.open_dashboard(server)
        self.browser.click("Usage")
        self.browser.until_it_shows("2.5 of 10")
        self.browser.value_of("location.hash = 'by=user'")
        self.browser.until_it_shows(MARKUP)
        self.assertEqual(self.browser.value_of("chart.data.datasets.map(each => [each.label, each.data[0]])"),
                         [[MARKUP, 2.5]])
        self.check_it_is_sound()

    def test_the_report_is_whole_and_shows_markup_as_text(self):
        (self.folder / "trace.csv").write_text(
            f"name,queue,submit,runtime,cpu\na,main,0,1h,2\nb,main,5,1h,2\n{MARKUP},main,9,1h,9\n")
        oncue("simulate", "-f", self.manifests("small", *queues(2)), "--against", self.manifests("large", *queues(4)),
              "--trace", self.folder / "trace.csv", "--report", self.folder / "report.html")
        self.browser.open((self.folder / "report.html").as_uri())
        self.browser.until_it_shows(MARKUP)
        inked = self.browser.value_of("""[...document.querySelectorAll('canvas')].map(each =>
            each.getContext('2d').getImageData(0, 0, each.width, each.height).data.some(Boolean))""")
        self.assertEqual(inked, [True] * 6, "usage, waits and a timeline for each policy")
        self.check_it_is_sound()


main(needs=TOOLS)
