"""Compiles every GPU kernel in every launch shape for AMD's and Intel's cards, with no card.

Fails unless each job has a shape that fits each card. That of a tuned job must spill no registers.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

OPTIONS = ["-cl-std=CL1.2", "-cl-denorms-are-zero"]
LARGEST_GROUP = 1024
# Compiled along with a tuned job's kernels, and never launched by it.
NAIVE_KERNELS = {"surf_orient"}
# The job `integer` stands for the three ceilings of words.cl, and launches no other.
WORD_KERNELS = {"ceiling_integer", "ceiling_shuffle", "ceiling_local"}


def amd_trouble(source: str, card: str, device_libraries: str) -> str:
    compiled = subprocess.run(
        ["clang-19", "-target", "amdgcn-amd-amdhsa", f"-mcpu={card}", "-O3", *OPTIONS]
        + [f"--rocm-device-lib-path={device_libraries}", "-S", "-o", "-", source],
        capture_output=True,
        text=True,
        check=False,
    )
    if re.search(r"local memory \(\d+\) exceeds limit", compiled.stderr):
        return "too much local memory"
    if compiled.returncode != 0:
        sys.exit(f"{source} does not compile for {card}:\n{compiled.stderr}")
    described = compiled.stdout.partition("amdhsa.kernels:")[2].partition("amdhsa.target:")[0]
    kernels = described.split("\n  - ")[1:]
    if not kernels:
        sys.exit(f"clang described no kernel of {source}")
    troubles = []
    for kernel in kernels:
        facts = dict(re.findall(r"^    \.(\w+): +(\w+)$", kernel, re.MULTILINE))
        if int(facts["max_flat_workgroup_size"]) > LARGEST_GROUP:
            return "too large a group"
        # Scalar registers spill into vector registers, so only this is memory.
        if int(facts["private_segment_fixed_size"]) > 0 and facts["name"] not in NAIVE_KERNELS:
            troubles.append(f"{facts['name']} spills {facts['private_segment_fixed_size']} bytes")
    return ", ".join(troubles)


def intel_trouble(source: str, card: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        compiled = subprocess.run(
            ["ocloc", "compile", "-file", source, "-device", card, "-options", " ".join(OPTIONS)],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
    if compiled.returncode != 0:
        sys.exit(f"{source} does not compile for {card}:\n{compiled.stdout}")
    spills = re.findall(r"kernel (\w+) .* spilled around (\d+)", compiled.stdout)
    return ", ".join(f"{name} spills {count} registers" for name, count in spills)


def trouble_of_job(job: str, said: str) -> str:
    return ", ".join(
        part
        for part in said.split(", ")
        if job != "integer tuned" or " spills " not in part or part.split()[0] in WORD_KERNELS
    )


def is_served(job: str, troubles: list[str]) -> bool:
    is_tuned = job.split()[1] in ("tuned", "fused")
    return any(not said or (" spills " in said and not is_tuned) for said in troubles)


def needs_what_card_lacks(source: str, card: str) -> bool:
    return card.startswith("acm") and "#define FP64 1" in Path(source).read_text()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("writer", help="archbench-kernels")
    parser.add_argument("device_libraries", help="the folder of ROCm's ocml.bc")
    parser.add_argument("cards", nargs="+", help="such as gfx942 or pvc")
    arguments = parser.parse_args()

    def trouble(card: str, source: str) -> str:
        if card.startswith("gfx"):
            return amd_trouble(source, card, arguments.device_libraries)
        return intel_trouble(source, card)

    status = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        listing = subprocess.check_output([Path(arguments.writer).resolve(), folder], text=True)
        every = [line.split("\t") for line in listing.splitlines()]
        for card in arguments.cards:
            builds = [build for build in every if not needs_what_card_lacks(build[0], card)]
            jobs = defaultdict(list)
            found = pool.map(trouble, [card] * len(builds), [build[0] for build in builds])
            for (_, job, shape), of_program in zip(builds, found, strict=True):
                said = trouble_of_job(job, of_program)
                jobs[job].append(said)
                if said:
                    print(f"{card}: {job}, {shape}: {said}")
            lacking = [job for job, troubles in jobs.items() if not is_served(job, troubles)]
            clean = sum(troubles.count("") for troubles in jobs.values())
            print(f"{card}: {clean} of {len(builds)} shapes fit and spill nothing", flush=True)
            if lacking:
                print(f"{card}: FAILED, as no shape does for {'; '.join(lacking)}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
