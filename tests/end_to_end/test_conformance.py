"""Replays each family of recorded scenarios, apart from those in waivers.txt."""
import subprocess
import sys

from plane import CONFORMANCE, PlaneTest, main


def names_in(file):
    return [line.split()[0] for line in (CONFORMANCE / file).read_text().splitlines() if line.strip()]


class Conformance(PlaneTest):
    def replay(self, configuration):
        suffixes = [] if configuration == "default" else [configuration]
        files = [file for file in sorted((CONFORMANCE / "scenarios").iterdir())
                 if file.name.split(".")[1:-2] == suffixes]
        server = self.serve("--config", CONFORMANCE / "configs" / f"{configuration}.yaml")
        result = subprocess.run(
            [sys.executable, "-B", CONFORMANCE / "replay", "--reasons", "--kubeconfig", server.kubeconfig, *files,
             "--skip", *names_in("waivers.txt")], capture_output=True, text=True)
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
