"""A field that is added to a type, and not to the list of its fields, must stop the build. Takes the compiler."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
# Each type that travels between nodes by a list of its own, and two that the API's codecs read by one.
TYPES = {"core/quota/workload_state.hpp": ["BlockedWorkload", "PendingWorkload", "ReservingWorkload"],
         "core/quota/footprint.hpp": ["Footprint"],
         "core/model/edit.hpp": ["OwnedEdit"], "core/model/workload.hpp": ["PodSets", "WorkloadSpec"],
         "core/model/quantity.hpp": ["Quantity"], "core/model/configuration.hpp": ["Integrations"],
         "messages/store.hpp": ["Subscribe", "Write"], "messages/scheduling.hpp": ["Introduce"]}
# The others get a flag.
FIELDS = {"ReservingWorkload": "std::optional<int> added;", "BlockedWorkload": "Key added;"}
USE = """
#include "core/schema/reflection.hpp"
#include "messages/wire_fields.hpp"
void use(oncue::SchedulerEdit& edit) { oncue::WireFields::of(edit); }
void use(oncue::Write<oncue::SchedulerEdit>& write) { oncue::WireFields::of(write); }
"""


def diagnoses(folder):
    """The lines in which the compiler names a type whose list is short, and all that it said."""
    said = subprocess.run([sys.argv[1], "-std=c++20", "-fsyntax-only", f"-I{folder}", f"-I{ROOT}", "-xc++", "-"],
                          input=USE, capture_output=True, text=True).stderr
    return re.findall(r"(?:error|note): .*(?:elements|every field).*|identity_and<.*|\[with T = .*", said), said


with tempfile.TemporaryDirectory() as folder:
    for header, names in TYPES.items():
        text = (ROOT / header).read_text()
        for name in names:
            end = text.index("\n};", re.search(rf"^(struct|class) {name} [:{{]", text, re.M).start())
            text = f"{text[:end]}\n{FIELDS.get(name, 'bool added = false;')}{text[end:]}"
        (Path(folder) / header).parent.mkdir(parents=True, exist_ok=True)
        (Path(folder) / header).write_text(text)
    found, said = diagnoses(folder)
unnoticed = [name for names in TYPES.values() for name in names
             if not any(re.search(rf"\b{name}\b", each) for each in found)]
sys.exit(f"{said}\nA field can be added unnoticed to: {unnoticed}" if unnoticed else 0)
