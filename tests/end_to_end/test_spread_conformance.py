"""The recorded scenarios, with the roles in processes of their own, split, and killed part-way."""
import os
import signal

from plane import CONFORMANCE, main, states
from spread import ROLES, SpreadTest, all_held, holders

# test_conformance.py replays them all, in one process. Set it to 1 to do that here too.
SAMPLING = int(os.environ.get("ONCUE_SAMPLING", "4"))


class Conformance(SpreadTest):
    def spread(self, configuration, *options):
        server = self.hub("--config", CONFORMANCE / "configs" / f"{configuration}.yaml", *options)
        self.processes = {role: self.join(role, role) for role in ROLES}
        all_held(server.client)
        return server

    def start_sample(self, server, files):
        return self.start_replay(server, files, skipping=self.all_but_one_in(SAMPLING, files))

    def test_each_role_in_its_own_process_and_two_of_each_that_splits(self):
        replays = []
        for configuration in "default", "fair", "resources", "timers":
            self.data = self.folder / configuration
            server = self.spread(configuration, "--split", "scheduler=2,workloads=2,jobs=2")
            self.join("other", "scheduler", "workloads", "jobs")
            holders(server.client, lambda roles: roles["scheduler/0"]["node"] != roles["scheduler/1"]["node"])
            replays.append(self.start_sample(server, self.scenario_files(configuration)))
            if configuration == "default" and SAMPLING == 1:
                self.finish_replay(replays.pop())
        for replay in replays:
            self.finish_replay(replay)

    def test_the_scheduler_and_the_workload_controller_are_killed_part_way(self):
        files = [CONFORMANCE / "scenarios" / f"{family}.jsonl.gz" for family in ("quota", "checks")]
        for role in "scheduler", "workloads":
            self.data = self.folder / role
            server = self.spread("default")
            self.join("standby", role)
            holders(server.client, lambda roles: roles[role]["standbys"])
            replay = self.start_sample(server, files)
            next(found for count, found in enumerate(states(server.client, "Workload")) if count == 1500 // SAMPLING)
            self.processes[role].stop(signal.SIGKILL)
            self.assertIsNone(replay.poll(), "the scenarios ended before the kill")
            self.finish_replay(replay)
            self.assertEqual(all_held(server.client)[role]["node"], "standby")


main()
