"""same_work.py ARCHBENCH: fails unless the expressions in arrays.py give archbench's outputs."""

import subprocess
import sys
import tempfile
from pathlib import Path

import arrays
import numpy

COURANT = 0.0005 / 10


def saved(case, *options):
    with tempfile.TemporaryDirectory() as folder:
        brief = "--size tiny --device cpu --no-ceilings --no-report --sample-time 0 --tune-time 0"
        command = [sys.argv[1], "run", case, *brief.split(), "--save", "--out", folder, *options]
        subprocess.run(command, check=True, capture_output=True)
        return {path.stem: numpy.load(path) for path in Path(folder).rglob("*.npy")}


def saved_from(case, values, setting):
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        numpy.save(file.name, values)
        return saved(case, "--input", file.name, "--set", setting)


def check_heat(random):
    start = random.random((40, 50), numpy.float32)
    field = start.copy()
    arrays.heat_step(start, field)
    numpy.testing.assert_allclose(field, saved_from("heat", start, "steps=1")["field"], atol=1e-6)


def check_rtm(case):
    files = saved(case, "--set", "steps=1")
    names = [name for name in ("in-p", "in-p-previous", "in-q", "in-q-previous") if name in files]
    waves = [numpy.pad(files[name], arrays.HALO) for name in names]
    vertical = (COURANT * files["in-vpz"]) ** 2
    terms = [vertical]
    if "in-delta" in files:
        terms += [
            vertical * (1 + 2 * files["in-epsilon"]),
            vertical * numpy.sqrt(1 + 2 * files["in-delta"]),
        ]
    if "in-phi" in files:
        theta, phi = files["in-theta"], files["in-phi"]
        lean = numpy.sin(theta)
        terms += [lean * numpy.cos(phi), lean * numpy.sin(phi), numpy.cos(theta)]
    (arrays.iso_step if case == "rtm-iso" else arrays.anisotropic_step)(*waves, *terms)
    for name, wave in zip("pq", waves[1::2], strict=False):
        numpy.testing.assert_allclose(arrays.moved(wave), files[name], atol=1e-5)


def check_jitter(random):
    levels = numpy.repeat(random.integers(0, 2, 4000), 8)
    samples = numpy.convolve(levels, [0.2] * 5, "valid") + random.normal(0, 0.01, levels.size - 4)
    samples = samples.astype(numpy.float32)
    expected = saved_from("jitter", samples, "interval=0.125")["tie"]
    numpy.testing.assert_allclose(arrays.time_interval_errors(numpy, samples), expected, atol=2e-4)


if __name__ == "__main__":
    check_heat(numpy.random.default_rng(1))
    check_jitter(numpy.random.default_rng(2))
    for medium in "iso", "vti", "tti":
        check_rtm(f"rtm-{medium}")
