"""The figures of several runs, as tables and as a plot."""
import json
import re
import statistics
import subprocess

SIDES = ("serve", "attach", "peer")


def rounded(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def spread(values):
    if not values:
        return ""
    middle = rounded(statistics.median(values))
    return middle if min(values) == max(values) else f"{middle} ({rounded(min(values))}–{rounded(max(values))})"


def table(*rows):
    rows = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


class Figures:
    """By part and by name, one value for each run."""

    def __init__(self, file):
        self.file = file
        self.parts = json.loads(file.read_text()) if file and file.exists() else {}

    def add(self, part, found):
        for name, value in found.items():
            self.parts.setdefault(part, {}).setdefault(name, []).append(value)
        if self.file:
            self.file.write_text(json.dumps(self.parts, indent=1))

    def of(self, part, name):
        return self.parts.get(part, {}).get(name, [])

    def advantage(self, side, name):
        if not self.of(side, name) or not self.of("peer", name):
            return ""
        ours, theirs = (statistics.median(self.of(each, name)) for each in (side, "peer"))
        more, less = (ours, theirs) if name.endswith("a second") else (theirs, ours)
        return rounded(more / less) if less else ""

    def side_by_side(self):
        sides = [side for side in SIDES if side in self.parts]
        compared = sides[:-1] if "peer" in sides else []
        names = dict.fromkeys(name for side in sides for name in self.parts[side])
        return table(["", *sides, *(f"{side}: times better" for side in compared)],
                     *([name, *(spread(self.of(side, name)) for side in sides),
                        *(self.advantage(side, name) for side in compared)] for name in names))

    def curves(self):
        """The microbenchmarks' costs, by name and by size."""
        curves = {}
        for name, values in self.parts.get("micro", {}).items():
            if sized := re.fullmatch(r"(.*)/(\d+), µs", name):
                curves.setdefault(sized[1], {})[int(sized[2])] = statistics.median(values)
        return curves

    def tables(self):
        growth = {f"{name}/{size}, µs": rounded(cost / costs[size // 10])
                  for name, costs in self.curves().items() for size, cost in costs.items() if size // 10 in costs}
        tables = [self.side_by_side()] if set(SIDES) & set(self.parts) else []
        for part in (part for part in self.parts if part not in SIDES):
            rows = [[part, "", "times that of a tenth"],
                    *([name, spread(values), growth.get(name, "")] for name, values in self.parts[part].items())]
            tables.append(table(*(row if part == "micro" else row[:2] for row in rows)))
        return "\n\n".join(tables)

    def plot(self, file):
        curves = self.curves()
        lines = ", ".join(f"'-' with linespoints linewidth 2 title '{name}'" for name in curves)
        script = ["set terminal svg size 900,480 background 'white' noenhanced font 'sans-serif,12'",
                  "set logscale xy; set grid; set key outside right Left reverse; set format xy '%.0f'",
                  "set xlabel 'Workloads, queues or nodes'; set ylabel 'CPU time in microseconds'", f"plot {lines}",
                  *("".join(f"{size} {cost}\n" for size, cost in costs.items()) + "e" for costs in curves.values())]
        file.write_bytes(subprocess.run("gnuplot", input="\n".join(script).encode(), stdout=subprocess.PIPE,
                                        check=True).stdout)
