"""figures.py: fails, and prints the right text, where the manual disagrees with the reference runs."""

import csv
import subprocess
import sys
from datetime import datetime
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
RUNS = SOURCE / "results/reference"

CUDA, OPENCL, XEON = ("h100-host", "cuda0"), ("h100-host", "opencl1"), ("h100-host", "cpu")
H200, EPYC = ("h200", "cuda0"), ("epyc-2-cores", "cpu")
COLUMNS = [CUDA, OPENCL, H200, XEON, EPYC]
NAMES = {H200: "H200", EPYC: "EPYC"}

# Their roofs count one pass over the input, which tells little of their kernels.
PIPELINES = {"inpaint", "jitter", "mjpeg", "cmp", "rtm-shot", "surf"}
CEILINGS = ["read", "copy", "update", "fp32", "fp64", "matrix-fp64", "matrix-tf32", "matrix-bf16"]
LIMITS = {"read": "Memory", "copy": "Memory", "update": "Memory", "integer": "Instructions"}


def rows(device, file, **cells):
    with open(RUNS / device[0] / f"{file}.csv") as lines:
        return [
            row
            for row in csv.DictReader(lines)
            if row["device"] == device[1] and all(row[key] == cells[key] for key in cells)
        ]


def facts(run):
    with open(RUNS / run / "machine.csv") as lines:
        return dict(csv.reader(lines))


def number(value):
    rounded = float(f"{value:.3g}")
    return (
        f"{rounded:,.0f}" if rounded >= 1e4 else f"{rounded:.{(rounded < 100) + (rounded < 10)}f}"
    )


def percent(share):
    return f"{100 * float(share):.0f} %"


def rate(device, case):
    (row,) = rows(device, "results", case=case)
    text = number(float(row["rate"]) / 1e9)
    return text if case in PIPELINES else f"{text} ({percent(row['roof_fraction'])})"


def ceiling(device, name):
    found = [row for row in rows(device, "ceilings", ceiling=name) if row["status"] == "ok"]
    return number(float(found[0]["value"]) / 1e9) if found else "-"


def host_to_host(case):
    (row,) = rows(CUDA, "results", case=case)
    return number(float(row["work"]) / float(row["total_seconds"]) / 1e9)


def seconds(started, ended):
    return (datetime.fromisoformat(ended[:-1]) - datetime.fromisoformat(started[:-1])).seconds


def minutes(run):
    return seconds(facts(run)["started"], facts(run)["ended"]) / 60


def eight_cards():
    """The ceilings of the run's three devices come before its first row."""
    run, first = facts(CUDA[0]), rows(XEON, "results")[0]
    for_rows = sum(seconds(row["started"], row["ended"]) for row in rows(CUDA, "results"))
    for_ceilings = seconds(run["started"], first["started"]) / 3
    total = minutes(CUDA[0]) + (7 * (for_rows + for_ceilings) + 56 * 2) / 60
    return (
        f"an estimated {total:.0f} minutes: a [first run](performance.md) with one card, "
        f"{for_rows:.0f} s of rows and {for_ceilings:.0f} s of ceilings"
    )


def projected(run, shot):
    """Its outline, and the projection's error and range in percent."""
    given = dict(word.split("=") for word in f"{shot['parameters']} {shot['figures']}".split())
    keys = ["nx", "ny", "nz", "steps", "border", "scheme", "cells_a_step"]
    settings = [word for key in keys for word in ("--set", f"{key}={given[key]}")]
    printed = subprocess.check_output(
        ["archbench", "project", RUNS / run, "--csv", *settings], text=True
    )
    row = next(row for row in csv.DictReader(printed.splitlines()) if row["case"] == "rtm-iso")
    low, middle, high = (float(row[f"shot_rate{end}"]) for end in ("_low", "", "_high"))
    assert low < float(shot["rate"]) < high, given
    outline = " x ".join(given[key] for key in keys[:3]), given["steps"], given["border"]
    return outline, [round(100 * (rate / middle - 1)) for rate in (float(shot["rate"]), low, high)]


def projection_errors():
    shots = {}
    for device in H200, EPYC:
        for shot in rows(device, "shots"):
            outline, percents = projected(device[0], shot)
            shots.setdefault((NAMES[device], *outline), []).append(percents)
    lines = []
    for key, each in shots.items():
        errors, lows, highs = zip(*each, strict=True)
        spans = [f"{min(a):+} to {max(b):+} %" for a, b in ((errors, errors), (lows, highs))]
        lines.append([*key, str(len(each)), *spans])
    return table(lines)


def peers(device):
    """From what side_by_side.sh printed: for each case, its peer and the ratio."""
    lines = [line.split() for line in (RUNS / device[0] / "peers.txt").read_text().splitlines()]
    return {line[1]: (line[2], number(float(line[5]))) for line in lines if line[0] == device[1]}


def table(lines):
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def kernels(case):
    return rows(CUDA, "kernels", case=case, phase="job")


def cases():
    return [(row["case"], row["unit"]) for row in rows(CUDA, "results")]


def limits():
    groups = {}
    for case, _ in cases():
        longest = max(kernels(case), key=lambda row: float(row["seconds"]))
        groups.setdefault(LIMITS.get(longest["limit"], longest["limit"]), []).append(
            (-float(longest["limit_share"]), f"{case} {percent(longest['limit_share'])}")
        )
    return table([name, ", ".join(text for _, text in sorted(groups[name]))] for name in groups)


def beside(case, first, second):
    if case not in peers(first):
        return ["-"] * 3
    return [*peers(first)[case], peers(second)[case][1]]


def peer_ratios():
    return table(
        [case, *beside(case, CUDA, H200), *beside(case, XEON, EPYC)]
        for case in peers(CUDA) | peers(XEON)
    )


def headline(case, unit):
    cells = [f"{case}, G{unit}/s"]
    for device in (CUDA, H200, XEON, EPYC):
        peer = peers(device).get(case)
        cells.append(rate(device, case) + (f", {peer[1]} x {peer[0]}" if peer else ""))
    return cells


def statements():
    shown = ["heat", "jitter", "mjpeg", "rtm-iso", "rtm-tti"]
    yield "README.md", table(headline(case, unit) for case, unit in cases() if case in shown)
    yield "README.md", f"mjpeg on the H100 reaches {host_to_host('mjpeg')} Gpixels/s"
    page = "docs/performance.md"
    *cached, last = (row["case"] for row in rows(XEON, "results") if "cached" in row["flags"])
    yield page, f"much of the data of {', '.join(cached)} and {last},"
    yield (
        page,
        table([f"{case}, {unit}", *(rate(d, case) for d in COLUMNS)] for case, unit in cases()),
    )
    yield page, table([f"`{name}`", *(ceiling(d, name) for d in COLUMNS)] for name in CEILINGS)
    yield page, f"uploads {ceiling(CUDA, 'upload')} GB/s"
    yield (
        page,
        "{} G of mjpeg, {} of surf and {} of cmp".format(
            *map(host_to_host, ["mjpeg", "surf", "cmp"])
        ),
    )
    yield (
        page,
        f"{minutes(CUDA[0]):.1f} minutes on the H100's machine, and {minutes(EPYC[0]):.1f} on the EPYC",
    )
    yield page, limits()
    yield page, peer_ratios()
    yield "docs/cluster.md", eight_cards()
    yield "docs/projection.md", projection_errors()
    (surf,) = rows(CUDA, "results", case="surf")
    yield "docs/explaining.md", f"surf is at {percent(surf['roof_fraction'])} of its roof"
    yield (
        "docs/explaining.md",
        "\n".join(
            f"surf cuda0 {row['kernel']} {percent(row['share'])} {percent(row['limit_share'])} {row['limit']}"
            for row in kernels("surf")
            if float(row["share"]) > 0.05
        ),
    )


def main():
    wrong = [
        f"{page} should say:\n{text}"
        for page, text in statements()
        if " ".join(text.split()) not in " ".join((SOURCE / page).read_text().split())
    ]
    if len({facts(run.name)["program_hash"] for run in RUNS.glob("[!.]*")}) != 1:
        wrong.append("The reference runs are of several builds.")
    print(*wrong, sep="\n\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
