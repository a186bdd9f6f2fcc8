"""Replays each family of recorded scenarios, apart from those in waivers.txt."""
from plane import CONFORMANCE, PlaneTest, main


class Conformance(PlaneTest):
    def replay(self, configuration):
        files = self.scenario_files(configuration)
        server = self.serve("--config", CONFORMANCE / "configs" / f"{configuration}.yaml")
        self.finish_replay(self.start_replay(server, files))

    def test_default(self):
        self.replay("default")

    def test_fair_sharing(self):
        self.replay("fair")

    def test_resources(self):
        self.replay("resources")

    def test_timers(self):
        self.replay("timers")


main()
