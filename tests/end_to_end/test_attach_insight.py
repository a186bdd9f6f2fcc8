"""Metrics, the visibility API and explanations on a real kube-apiserver, each with a user's own rights."""
import base64
import json

from cluster import TOOLS, ClusterTest, free_port, job, queues
from plane import counts, fetch, main, oncue

VISIBILITY = "/apis/visibility.kueue.x-k8s.io/v1beta2"


class Insight(ClusterTest):
    def user(self, name, *rights):
        self.cluster.kubectl("create", "serviceaccount", name)
        for binding, role in rights:
            self.cluster.kubectl("create", binding, f"{name}-{role}", f"--clusterrole={role}",
                                 f"--serviceaccount=default:{name}")
        return self.cluster.kubectl("create", "token", name).strip()

    def test_each_caller_gets_what_its_rights_allow(self):
        rights = self.cluster.apply_manifests()
        # Only outside a pod does it need a Service of its own.
        self.cluster.kubectl("create", "role", "outside", "-n", "kueue-system", "--resource=services", "--verb=*")
        self.cluster.kubectl("create", "rolebinding", "outside", "-n", "kueue-system", "--role=outside",
                             "--serviceaccount=kueue-system:oncue")
        address = f"127.0.0.1:{free_port()}"
        self.lead(rights, "--config", self.configuration({"metrics": {"bindAddress": address}}))
        self.cluster.apply(*queues(4), job("first", 3))
        self.cluster.until("Job", lambda found: not found["first"]["spec"]["suspend"])
        self.cluster.apply(job("second", 2))
        self.cluster.until("ClusterQueue", counts(pending=1))
        self.cluster.until("Workload", lambda found: all("status" in each for each in found.values()))

        hooks = json.loads(self.cluster.kubectl("get", "mutatingwebhookconfiguration/oncue", "-o", "json"))
        authority = base64.b64decode(hooks["webhooks"][0]["clientConfig"]["caBundle"]).decode()
        member = self.user("member", ("rolebinding", "oncue-user"))
        scraper = self.user("scraper", ("clusterrolebinding", "oncue-metrics-reader"))
        admin = self.user("admin", ("clusterrolebinding", "oncue-admin"))
        for route, token, code in [("/metrics", None, 401), ("/metrics", "wrong", 401), ("/metrics", member, 403),
                                   ("/dashboard/tree", scraper, 403), ("/dashboard/tree", admin, 200),
                                   (VISIBILITY, admin, 401)]:
            self.assertEqual(fetch(f"https://{address}{route}", token, authority)[0], code, route)
        self.assertIn('kueue_admitted_active_workloads{cluster_queue="main",replica_role="leader"} 1',
                      fetch(f"https://{address}/metrics", scraper, authority)[1])

        line = self.cluster.until_accepted("GET", VISIBILITY + "/clusterqueues/main/pendingworkloads")
        self.assertEqual([each["metadata"]["ownerReferences"][0]["name"] for each in line["items"]], ["second"])

        # With --config the command reads the cluster itself, as it does under Kueue.
        direct = "explain", "job/second", "--config", self.configuration({}), "--kubeconfig"
        told = oncue(*direct, self.cluster.kubeconfig_for("member", member))
        for words in "number 1 in line", "insufficient unused quota", "allowed to list budgets, cluster", "unknown":
            self.assertIn(words, told)
        told = oncue(*direct, self.cluster.kubeconfig_for("operator", admin))
        self.assertIn("from 4 to 5", told)
        self.assertNotIn("not allowed", told)


main(needs=TOOLS)
