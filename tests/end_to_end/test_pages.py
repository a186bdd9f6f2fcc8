"""The dashboard and the report, in headless Chromium."""
import re
import signal
import time

from browser import TOOLS, Browser
from cluster import job, kueue_object, queues
from plane import ROOT, PlaneTest, counts, is_true, main, oncue, path
from spread import workload

MARKUP = "</script><img src=x onerror='window.broken=1'><b id=injected>bold</b>"
NOW = "2026-01-01T00:00:00Z"
ACTIVE = {"status": {"conditions": [
    {"type": "Active", "status": "True", "reason": "Up", "message": "", "lastTransitionTime": NOW}]}}
CHECKED = {"admissionChecksStrategy": {"admissionChecks": [{"name": "budget"}]}}
ENTER, SELECT_ALL = "\ue007", "\ue009a\ue000"


def named_queue(name, cores, **more):
    _, queue, local = queues(cores, **more)
    queue["metadata"]["name"] = local["metadata"]["name"] = local["spec"]["clusterQueue"] = name
    return [queue, local]


def job_in(queue, name, cores=1, **labels):
    manifest = job(name, cores)
    manifest["metadata"]["labels"] = {f"kueue.x-k8s.io/{key.replace('_', '-')}": value
                                      for key, value in {"queue_name": queue, **labels}.items() if value}
    return manifest


class PageTest(PlaneTest):
    def setUp(self):
        super().setUp()
        self.browser = Browser()
        self.addCleanup(self.browser.close)

    def open_dashboard(self, server, choice=""):
        self.browser.open_dashboard(server.url, (self.data / "token").read_text(), choice)

    def until_it_has_refreshed(self):
        before = self.browser.text("#jobs tbody")
        self.browser.until(f"document.querySelector('#jobs tbody').innerText !== {before!r}")

    def check_it_is_sound(self):
        self.assertEqual(self.browser.value_of("[window.broken, document.getElementById('injected')]"), [None, None])
        self.assertEqual(self.browser.value_of(
            "performance.getEntriesByType('resource')"
            ".filter(each => new URL(each.name).origin !== location.origin)"), [])
        self.assertEqual(self.browser.errors(), [])


class Dashboard(PageTest):
    def test_it_follows_the_cluster_and_shows_markup_as_text(self):
        server = self.serve("-f", self.manifests(
            "queues", *queues(1, **CHECKED),
            kueue_object("AdmissionCheck", "budget", {"controllerName": "example.com/budget"})))
        self.assertEqual(server.get("/dashboard/", token="wrong")[0], 401)
        self.open_dashboard(server)
        self.browser.until_it_shows("inactive AdmissionCheck budget")
        server.client.call("PATCH", path("AdmissionCheck", "", "budget", "status"), ACTIVE)
        marked = job("marked")
        marked["metadata"]["annotations"] = {"note": MARKUP, "provreq.kueue.x-k8s.io/note": MARKUP}
        server.client.call("POST", path("Job", "default"), marked)
        name, = server.until("Workload", lambda found: any(is_true(each, "QuotaReserved") for each in found.values()))
        self.browser.click("Job default/marked")
        self.browser.until_it_shows("it waits for admission check budget")
        self.browser.until_it_shows("main\n\t1\n1 for a check", "#queues")
        server.client.call("PATCH", path("Workload", "default", name, "status"), {"status": {"admissionChecks": [
            {"name": "budget", "state": "Retry", "message": MARKUP, "requeueAfterSeconds": 2 ** 30,
             "lastTransitionTime": NOW}]}})
        self.browser.until_it_shows("EvictedDueToAdmissionCheck")
        self.browser.until_it_shows(MARKUP)
        self.browser.until_it_shows("main\n\t1\n1 backing off", "#queues")
        self.check_it_is_sound()

    def test_a_frozen_or_stopped_plane_is_steadily_out_of_date(self):
        server = self.serve("-f", self.manifests("queues", *queues(1)))
        self.open_dashboard(server)
        self.browser.until_it_shows("live, as of")
        self.browser.until_it_shows("No job was found")
        server.process.send_signal(signal.SIGSTOP)
        self.browser.until_it_shows("This page is out of date")
        # Two more requests must fail, and the page must not change meanwhile.
        self.browser.value_of("""void (window.seen = new Set(), window.failures = 0, window.real = fetch,
            window.fetch = (url, how) => real(url, how).catch(error => {
                failures += url.includes('status'); throw error; }),
            new MutationObserver(() => seen.add(Boolean(document.getElementById('stale'))
                + document.getElementById('state').innerText))
                .observe(document.body, {childList: true, subtree: true, characterData: true}))""")
        banner = self.browser.text("#stale")
        self.browser.until("failures >= 2")
        self.assertLessEqual(set(self.browser.value_of("[...seen]")), {"true"})
        self.assertEqual(self.browser.text("#stale"), banner)
        self.assertEqual(self.browser.value_of("getComputedStyle(document.getElementById('stale')).position"), "sticky")

        server.process.send_signal(signal.SIGCONT)
        server.client.call("POST", path("Job", "default"), job("after"))
        self.browser.until_it_shows("Job default/after")
        self.browser.until("!document.querySelector('#stale, .problem')")
        server.stop()
        self.browser.until_it_shows("This page is out of date")
        self.assertNotIn("live", self.browser.text("header"))

    def test_with_five_thousand_waiting_the_panel_is_always_the_chosen_jobs(self):
        server = self.serve("-f", self.manifests("all", *queues(10), *(workload(f"w{n:04}") for n in range(5010))))
        server.until("ClusterQueue", counts(pending=5000))
        self.open_dashboard(server)
        self.browser.until_it_shows("1 to 25 of 5010")
        # The first answer for each job is a refusal.
        self.browser.value_of("""void (window.real = fetch, window.refused = new Set(), window.fetch = (url, how) =>
            url.includes('/workload?') && !refused.has(url) && refused.add(url)
                ? Promise.resolve(new Response('{"message": "busy"}', {status: 429})) : real(url, how))""")
        for name in "w0011", "w0012", "w0013", "w0014":
            self.browser.click(f"Workload default/{name}")
            self.browser.until(f"document.querySelector('#jobs .chosen')?.innerText.includes('{name}')")
            self.assertRegex(self.browser.text("#explanation"), f"default/{name}(\\s+Loading| is waiting)")
        self.browser.until_it_shows("Workload default/w0014 is waiting")
        self.browser.until_it_shows("number 5 of 5000")
        self.assertLess(self.browser.value_of("document.querySelectorAll('*').length"), 1000)

    def test_a_search_finds_a_job_in_any_queue_or_none(self):
        far = job_in("missing", "lost")
        far["metadata"]["namespace"] = "far-away"
        server = self.serve("-f", self.manifests(
            "all", {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "far-away"}}, *queues(1),
            *named_queue("other", 1), job("here"), job_in("other", "train-llm"), job_in("", "plain"), far))
        self.open_dashboard(server, "#queue=main&state=running")
        self.browser.until_it_shows("Job default/here")
        for words, title in [("Train-LLM", "Job default/train-llm"), ("FAR-AWAY", "Job far-away/lost"),
                             ("default/plain", "Job default/plain")]:
            self.browser.type_in("#jobs input", SELECT_ALL + words)
            self.browser.until(f"[...document.querySelectorAll('#jobs td a')].map(a => a.text).join() === '{title}'")
        self.browser.click("Job default/plain")
        self.browser.until_it_shows("is in no queue; it needs the label")
        self.browser.click("In no queue")
        self.browser.until_it_shows("NoQueue", "#jobs")
        self.assertEqual(self.browser.texts("#jobs td a"), ["Job far-away/lost"])

    def test_two_hundred_queues_are_sorted_filtered_and_folded_with_the_choice_in_view(self):
        server = self.serve("-f", self.manifests(
            "all", queues(1)[0],
            *(each for n in range(200) for each in named_queue(f"team-{n:03}", 0, cohortName=f"floor-{n // 50}")),
            job_in("team-123", "one"), job_in("team-123", "two"), job_in("team-007", "three")))

        def until_names_begin(*names):
            self.browser.until("[...document.querySelectorAll('#queues td a')].map(a => a.text).join()"
                               f".startsWith('{','.join(names)}')")
        self.open_dashboard(server)
        self.browser.until_it_shows("1 to 10 of 204")
        self.browser.until_it_shows("Job default/three")
        self.browser.click("Waiting", "#queues")
        until_names_begin("floor-2", "team-123")
        self.assertRegex(self.browser.texts("#queues tbody tr")[1], r"team-123\s+2\s+\d+(s|m)")
        self.browser.click("Fold floor-2")
        until_names_begin("floor-2", "floor-0", "team-007")
        self.browser.click("with waiting jobs")
        self.browser.until("document.querySelectorAll('#queues tbody tr').length === 3")
        self.browser.type_in("#queues input", "M-12")
        until_names_begin("floor-2", "team-123")

        for width in 1280, 390:
            self.browser.emulate(width)
            self.open_dashboard(server, "#queue=team-123")
            self.browser.until_it_shows("team-123", "#queues .chosen")
            self.browser.until_it_shows("Job default/two")
            height, overflow, top = self.browser.value_of(
                "[document.body.scrollHeight, document.body.scrollWidth - innerWidth,"
                " document.querySelector('#jobs td a').getBoundingClientRect().top]")
            self.assertEqual((height < 2500, overflow <= 0, 0 < top < 850), (True, True, True), width)
        self.check_it_is_sound()

    def test_the_address_is_the_view_and_the_focus_outlives_a_refresh(self):
        server = self.serve("-f", self.manifests(
            "all", *queues(0), *named_queue("small", 0), job_in("small", "alone"),
            *(workload(f"w{n:02}") for n in range(60))))
        self.open_dashboard(server, "#queue=main")
        self.browser.click("Next", "#jobs")
        self.browser.until_it_shows("26 to 50 of 60")
        self.browser.press(ENTER)
        self.browser.until_it_shows("51 to 60 of 60")
        self.until_it_has_refreshed()
        self.assertEqual(self.browser.value_of("document.activeElement.innerText"), "Next")
        self.browser.click("small")
        self.browser.until_it_shows("Job default/alone")
        self.browser.command("/back", {})
        self.browser.until_it_shows("51 to 60 of 60")
        self.browser.type_in("#jobs tbody a", ENTER)
        self.browser.until_it_shows("Workload default/w50 is waiting")
        self.until_it_has_refreshed()
        self.assertEqual(self.browser.value_of("document.activeElement.innerText"), "Workload default/w50")

        link = self.browser.value_of("location.hash")
        for reopen in lambda: self.browser.command("/refresh", {}), lambda: self.open_dashboard(server, link):
            reopen()
            self.browser.until_it_shows("51 to 60 of 60")
            self.browser.until_it_shows("Workload default/w50 is waiting")
        self.open_dashboard(server, "#queue=small&page=9&sort=nonsense")
        self.browser.until_it_shows("Job default/alone")

    def test_a_queue_without_quota_that_borrows_is_drawn(self):
        server = self.serve("-f", self.manifests(
            "all", *queues(4, cohortName="lab"), *named_queue("poor", 0, cohortName="lab"), job_in("poor", "one", 3)))
        self.open_dashboard(server, "#queue=poor")
        self.browser.until_it_shows("3 of 0 cpu in standard borrows 3")
        borrowed, whole = self.browser.value_of(
            "['.borrowed', '.bar'].map(each => document.querySelector('#queues .chosen ' + each).offsetWidth)")
        self.assertEqual(borrowed, whole)
        self.browser.until("Chart.getChart(document.querySelector('#use canvas'))?.data.datasets"
                           ".map(each => each.label + each.data.at(-1).y).join() === 'used3,quota0'")

    def test_after_a_restart_the_history_has_each_preemptor_at_its_own_time(self):
        high = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "WorkloadPriorityClass", "metadata": {"name": "high"},
                "value": 9}
        server = self.serve("--play", "-f", self.manifests(
            "all", *queues(1, preemption={"withinClusterQueue": "LowerPriority"}), high, job("victim")))
        self.open_dashboard(server)

        def victim_is(condition):
            return next(each for name, each in server.until("Workload", lambda found: any(
                "victim" in name and is_true(each, condition) for name, each in found.items())).items()
                if "victim" in name)
        times = []
        for name in "one", "two":
            victim_is("PodsReady")
            self.browser.until_it_shows("Job default/victim")
            # Stored times have whole seconds, and the page's ages tell when some have passed.
            self.until_it_has_refreshed()
            server.client.call("POST", path("Job", "default"), job_in("main", name, priority_class="high"))
            victim = victim_is("Evicted")
            times += [each["lastTransitionTime"] for each in victim["status"]["conditions"]
                      if each["type"] == "Evicted"]
            server.until("Job", lambda found: not found[name]["spec"]["suspend"])
            if name == "one":
                server.kubectl("delete", "job/one")
        server.stop()
        self.open_dashboard(self.serve("--play"), f"#namespace=default&name={victim['metadata']['name']}")
        self.browser.until_it_shows("It was evicted 2 times")
        entries = self.browser.texts(".history li")
        self.assertLess(times[0], times[1])
        self.assertEqual([each.split()[0] for each in entries if "job-two-" in each], [times[1]])
        self.assertEqual(sum("QuotaReleased" in each for each in entries), 2)

    def test_racks_and_promises_in_one_form_of_time_and_in_the_dark(self):
        example = ROOT / "config" / "gpu-cluster"
        server = self.serve("--play", "-f", example / "queues", "-f", example / "nodes.yaml",
                            "--config", example / "configuration.yaml")
        server.kubectl("annotate", "clusterqueue", "--all", "oncue/backfill=Easy")
        for name in "pretrain", "finetune":
            server.kubectl("create", "-f", example / "jobs" / f"{name}.yaml")
            server.until("Job", lambda found: not found[name]["spec"]["suspend"])
        server.kubectl("create", "-f", example / "jobs" / "sweep.yaml")
        server.kubectl("cordon", "r3-n1")
        self.browser.emulate(390, "dark")
        self.open_dashboard(server, "#view=racks")
        self.browser.until_it_shows("1 of 2 Nodes out of service: r3-n1")
        self.browser.until_it_shows("Job language/pretrain 2 pods")
        self.browser.click("Promises")
        self.browser.click("Job vision/sweep")
        self.browser.until_it_shows("Job vision/sweep is waiting")
        self.assertEqual(len(self.browser.texts("#promises .timeline")), 2)
        clocks = re.findall(r"\S*\d:\d\d\S*", self.browser.text())
        self.assertGreater(len(clocks), 4)
        self.assertEqual([each for each in clocks if not re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", each)], [])
        shade = self.browser.value_of("getComputedStyle(document.body).backgroundColor")
        self.assertLess(max(map(int, re.findall(r"\d+", shade))), 64)
        self.check_it_is_sound()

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
        self.browser.value_of("location.hash += '&by=user'")
        self.browser.until_it_shows(MARKUP)
        chart = "Chart.getChart(document.querySelector('canvas'))"
        self.browser.until(f"{chart}?.data.datasets[0]?.label.includes('script')")
        self.assertEqual(self.browser.value_of(f"{chart}.data.datasets.map(each => [each.label, each.data[0]])"),
                         [[MARKUP, 2.5]])
        self.check_it_is_sound()


class Report(PageTest):
    def test_the_report_is_whole_and_shows_markup_as_text(self):
        (self.folder / "trace.csv").write_text(
            f"name,queue,submit,runtime,cpu\na,main,0,1h,2\nb,main,5,1h,2\n{MARKUP},main,9,1h,9\n")
        printed = oncue("simulate", "-f", self.manifests("small", *queues(2)),
                        "--against", self.manifests("large", *queues(4)),
                        "--trace", self.folder / "trace.csv", "--report", self.folder / "report.html")
        self.browser.open((self.folder / "report.html").as_uri())
        self.browser.until_it_shows(MARKUP)
        charts = "[...document.querySelectorAll('canvas')].map(each => Chart.getChart(each))"
        self.browser.until(f"{charts}.every(Boolean)")
        scales = self.browser.value_of(f"{charts}.map(({{scales: {{x, y}}}}) => [x.min, x.max, y.min, y.max])")
        self.assertEqual(scales[::2], scales[1::2], "side by side, the plots share their scales")
        self.assertLessEqual({" ".join(row.split()) for row in self.browser.texts("tbody tr")},
                             {" ".join(line.split()) for line in printed.splitlines()})
        inked = self.browser.value_of("""[...document.querySelectorAll('canvas')].map(each =>
            each.getContext('2d').getImageData(0, 0, each.width, each.height).data.some(Boolean))""")
        self.assertEqual(inked, [True] * 6, "usage, waits and a timeline for each policy")
        self.check_it_is_sound()


main(needs=TOOLS)
