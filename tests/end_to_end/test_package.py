"""What is installed, and a project outside the tree that builds on it."""
import shutil
import subprocess
import unittest
from pathlib import Path

from plane import ONCUE, SANITIZED, PlaneTest, Process, is_true, main

BUILD = Path(ONCUE).parent


def run(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == 0, result.stdout
    return result.stdout


@unittest.skipIf(SANITIZED, "instrumented libraries are not for installing")
class Package(PlaneTest):
    def test_the_deb_has_its_dependencies_and_all_its_parts(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder, "-D", "CPACK_COMPONENTS_ALL=program")
        deb, = self.folder.glob("oncue_*.deb")
        self.assertRegex(run("dpkg-deb", "--field", deb, "Depends"), "libcaf-core.*libsqlite3")
        run("dpkg-deb", "--extract", deb, self.folder / "root")
        usr = self.folder / "root" / "usr"
        for file in ("share/bash-completion/completions/oncue", "lib/systemd/system/oncue.service",
                     "share/doc/oncue/LICENSE", "share/doc/oncue/docs/start.md"):
            self.assertTrue((usr / file).stat().st_size, file)
        self.assertIn(".SS backup", run("zcat", usr / "share/man/man1/oncue.1.gz"))
        version = run("dpkg-deb", "--field", deb, "Version").strip()
        self.assertIn(f"oncue {version}, which speaks the API of Kueue 0.19.2", run(usr / "bin/oncue", "--version"))
        self.assertIn(version, run("env", f"PATH={usr / 'bin'}", shutil.which("kubectl"), "oncue", "version"))
        run(usr / "bin/oncue", "check", "--strict", "-f", usr / "share/oncue/config/demo")

    def test_a_check_of_ones_own_is_built_tested_alone_and_run_against_a_plane(self):
        prefix, build = self.folder / "prefix", self.folder / "build"
        run("cmake", "--install", BUILD, "--prefix", prefix)
        headers = prefix / "include/oncue"
        self.assertEqual([each.name for each in (headers / "core/scheduling").rglob("*")], ["scheduler.hpp"])
        source = prefix / "share/oncue/examples/admission-check"
        run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        run("cmake", "--build", build)
        self.assertIn("[  PASSED  ] 3 tests", run(build / "cost_centre_test"))

        server = self.serve("-f", source / "queue.yaml")
        check = Process("env", f"KUBECONFIG={server.kubeconfig}", build / "cost_centre")
        self.addCleanup(check.stop)
        server.until("Job", lambda jobs: not jobs["paid"]["spec"]["suspend"])
        found = server.until("Workload", lambda found: any(not each["spec"]["active"] for each in found.values()))
        self.assertEqual({name.split("-")[1]: is_true(each, "Admitted") for name, each in found.items()},
                         {"paid": True, "unpaid": False})
        self.assertEqual(check.stop(), 0)


main(needs=["cpack", "dpkg-shlibdeps", "kubectl"])
