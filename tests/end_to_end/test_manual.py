"""Runs the commands that the manual shows, and follows its links."""
import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

from plane import ONCUE, ROOT, PlaneTest, main, oncue

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE_LINK = "(start.md#start-the-example-cluster)"


def blocks(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)


def script_of(page):
    """A page that links to the example cluster expects it to be running. The first block of start.md starts it."""
    start = blocks(ROOT / "docs" / "start.md")[:1] if EXAMPLE_LINK in page.read_text() else []
    return "".join(start + blocks(page))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


class Manual(PlaneTest):
    def test_the_commands_of_each_page_work_in_their_order(self):
        """A block marked `sh` is run. One marked `bash` needs what a test lacks, such as a cluster or an hour."""
        for page in PAGES:
            script = script_of(page)
            if not script:
                continue
            with self.subTest(page.name):
                home = self.folder / page.stem
                (home / "build").mkdir(parents=True)
                for name in "config", "tests":
                    (home / name).symlink_to(ROOT / name)
                for program in Path(ONCUE).parent.glob("oncue*"):
                    (home / "build" / program.name).symlink_to(program)
                variables = os.environ | {"PATH": f"{home}/build:{os.environ['PATH']}", "HOME": str(home),
                                          "TMPDIR": str(home), "KUBECONFIG": str(home / "none"),
                                          "PYTHONDONTWRITEBYTECODE": "1"}
                with (home / "log").open("w") as log:
                    shell = subprocess.Popen(["bash", "-exo", "pipefail", "-c", script], cwd=home, env=variables,
                                             stdout=log, stderr=log, start_new_session=True)
                    try:
                        code = shell.wait(300)
                    finally:
                        with contextlib.suppress(ProcessLookupError):
                            os.killpg(shell.pid, signal.SIGKILL)
                self.assertEqual(code, 0, (home / "log").read_text()[-3000:])

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)),
                                f"{page.name}: {file}#{anchor}")

    def test_every_source_file_that_is_named_exists(self):
        for page in PAGES:
            for name in re.findall(r"`((?:actors|app|config|core|messages|net|testing|tests)/[\w./-]*)`",
                                   page.read_text()):
                self.assertTrue((ROOT / name).exists(), f"{page.name}: {name}")

    def test_every_command_and_option_is_in_the_manual(self):
        text = "".join(page.read_text() for page in PAGES)
        for command in re.findall(r"^  ([a-z]+) ", oncue("help"), re.M):
            self.assertIn(f"`oncue {command}", (ROOT / "docs" / "reference.md").read_text())
            for spellings in re.findall(r"^ +(?!-h,)((?:-\w,)?--[a-z-]+)", oncue("help", command), re.M):
                self.assertTrue(any(each in text for each in spellings.split(",")), f"{command} {spellings}")


main(needs=["kubectl"])
