"""Replays each family of recorded scenarios, apart from those in waivers.txt."""
import subprocess
import sys

from plane import CONFORMANCE, PlaneTest, main, waived


class Conformance(PlaneTest):
    def replay(self, configuration):
        files = self.scenario_files(configuration)
        server = self.serve("--config", CONFORMANCE / "configs" / f"{configuration}.yaml")
        result = subprocess.run(
            [sys.executable, "-B", CONFORMANCE / "replay", "--reasons", "--kubeconfig", server.kubeconfig, *files,
             "--skip", *waived()], capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        print(f"{configuration}: {result.stdout.strip()}")

    def test_default(self):
        self.replay("default")

    def test_fair_sharing(self):
        self.replay("fair")

    def test_resources(self):
        self.replay("resources")

    def test_timers(self):
        self.replay("timers")


main()
