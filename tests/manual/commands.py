"""commands.py PAGE: runs the commands that a page of the manual shows, in the current folder.

A command must work, and print the lines that follow it. The manual may leave out lines and columns.
Runs are made brief, so their numbers are not compared; all other numbers are.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BRIEF = "--size tiny --sample-time 0 --tune-time 0 --no-report"

# These build the project, or need another machine, a card or a survey's records.
NOT_RUN = re.compile(
    r"run_all\.sh --(test|bundle)|^(scp|ssh|ctest|\.ci/run|git|compute-san)|peers/|shots\.sgy"
)

# In order: what stands in for a cluster and its cards, and what makes a run brief.
CHANGES = [
    (r"^(\.|archbench-bundle)/run_all\.sh", "archbench run"),
    (r"^srun( --\S+)+|^mpirun -n \d+", "mpirun -n 2"),
    (
        r"sbatch( --\S+ \d+)+ (\S+) (\S+)",
        rf"SLURM_JOB_NODELIST=$(hostname) bash \2 \3-2 heat {BRIEF} --no-ceilings",
    ),
    (r"--device cuda", "--device cpu"),
    (r" --size (small|large)", ""),
    (r"--write-expect \S+", "--write-expect written.csv"),
    (r"--duration 2h", "heat --duration 0.2s"),
    (r"--input marmvz.bin", r"\g<0> --set steps=300 --set border=8"),
    (r"--input speech.wav", r"\g<0> --set seconds=0.02"),
    (r"archbench(-mpi)? run(?!.*--rules)", rf"\g<0> {BRIEF}"),
    (r"archbench run(?!.*(ceilings|--rules|--duration))", r"\g<0> --no-ceilings"),
    (r"--paired (\S+ \S+)", r"\g<0> --rounds 6 --size tiny"),
    (r"--against (\S+)", r"\g<0> --rounds 2"),
    (r"--accept \w+", "--accept latest"),
]

# What the manual takes to be there.
PREPARATION = r"""
mkdir -p results old new bin
ln -s "$SOURCE/results/reference" results/reference
ln -s "$SOURCE/slurm" "$SOURCE/mixes" .
ln -s "$(dirname "$(command -v archbench)")" build
ln -s "$(command -v archbench)" old/archbench
ln -s data/*/{10gbase-r_channel_3.bin,cdp700.su,marm*.bin} .
ln -s data/audio/*.wav speech.wav
ln -s data/video/*.y4m film.mp4
printf 'cases = heat\nsize = tiny\nruns = 1\n' >rules.txt
echo 'run 100' >melt.in
hostname >hosts
printf '#!/bin/sh\necho "$$.5 timesteps/s"; echo Total wall time\n' | tee {old,new,bin}/lmp
printf '#!/bin/sh\nwhile [ "${1#--}" != "$1" ]; do shift; done; exec "$@"\n' >bin/srun
chmod +x {old,new,bin}/lmp bin/srun
printf 'item,device,expected\nmemory,node,1 MB\n' >promised.csv
"""


def is_whole(command):
    checked = subprocess.run(
        ["bash", "-n"], input=command, text=True, capture_output=True, check=False
    )
    return checked.returncode == 0 and not command.endswith("\\")


def examples(page):
    """Each command, with the lines that it is shown to print."""
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        found = []
        for line in block.splitlines():
            if found and not is_whole(found[-1][0]):
                found[-1][0] += "\n" + line
            elif kind == "sh" or line.startswith("$ "):
                found.append([line.removeprefix("$ "), []])
            elif line.strip(". "):
                found[-1][1].append(line)
        yield from found


def words(line, has_own_numbers):
    """Where a run made the numbers, it also chose the unit behind each."""
    if has_own_numbers:
        line = re.sub(r"\S*\d\S*( +[a-zA-Z]{1,3}\b)?|\S+/[sh]\b", " ", line)
    return line.split()


def is_printed(line, output, has_own_numbers):
    for printed in output.splitlines():
        left = iter(words(printed, has_own_numbers))
        if all(word in left for word in words(line, has_own_numbers)):
            return True
    return False


def faults(command, shown):
    for pattern, replacement in CHANGES:
        command = re.sub(pattern, replacement, command.replace("\\\n", ""))
    if command.startswith("cat ") and not Path(command[4:]).exists():
        Path(command[4:]).write_text("\n".join(shown) + "\n")
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    is_stored = "results/reference" in command or re.search(r"shortlist|leave-one|list ", command)
    is_verdict = re.search(
        r"archbench (check|compare|fleet|rank)|--against|--duration|sbatch", command
    )
    if done.returncode not in ((0, 1, 3) if is_verdict and not (is_stored and shown) else (0,)):
        yield f"{command}: exit status {done.returncode}\n{done.stdout}"
    elif "doctor" in command:  # its findings are the machine's
        return
    elif absent := [line for line in shown if not is_printed(line, done.stdout, not is_stored)]:
        yield "\n".join([f"{command} does not print", *absent, "but", done.stdout])


def main(path):
    page = path.read_text()
    os.environ.update(
        SOURCE=str(SOURCE),
        PATH=f"{Path('bin').resolve()}:{os.environ['PATH']}",
        OMPI_ALLOW_RUN_AS_ROOT="1",
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
        OMPI_MCA_rmaps_base_oversubscribe="1",
    )
    subprocess.run(["bash", "-ec", PREPARATION], check=True, stdout=subprocess.DEVNULL)
    for block in re.findall(r"^```ini\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        Path("site.ini").write_text(block)
    chosen = [example for example in examples(page) if not NOT_RUN.search(example[0])]
    found = [fault for command, shown in chosen for fault in faults(command, shown)]
    print(*found, f"{path.name}: {len(chosen)} commands, {len(found)} faults", sep="\n\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
