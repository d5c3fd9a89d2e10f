"""Time the metrics beside their peers, and print Markdown tables.

    pip install -e ".[benchmark]"
    python -m benchmarks.metrics [core] [other]

Each library runs in a process of its own, because one of them can crash. Results are checked equal
first; then the libraries take turns, and each keeps its median.
"""

import multiprocessing
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from itertools import product

import numpy as np

from benchmarks.contenders import CONTENDERS, make_sample

ROUNDS = 7
SECONDS_PER_CONTENDER = 1.5
CORE_JOBS = ("roc_auc", "average_precision", "threshold_sweep")
CORE_CASES = [
    *product((100_000, 1_000_000, 10_000_000), (0.1, 0.8), ("continuous", "tied")),
    *product([1_000_000], [0.5], ("continuous", "tied", "float32", "log odds")),
]
# The job, its rows, and the peers that can do it in reasonable time.
OTHER_CASES = [
    ("report", 4000, ["skore"]),
    ("report", 1_000_000, ["skore"]),
    ("confusion", 1_000_000, ["scikit-learn", "polars-ds", "rapidstats"]),
    ("compare_aucs", 1_000_000, ["pauc"]),
    ("bootstrap AUC", 4000, ["rapidstats"]),
    ("bootstrap F1", 4000, ["rapidstats"]),
]


@lru_cache(maxsize=1)
def calls(name, *sample):
    return CONTENDERS[name](make_sample(*sample))


def run(name, job, *sample):
    """In the contender's process: the seconds taken and the result, if it does this job."""
    call = calls(name, *sample).get(job)
    if call is None:
        return None
    start = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - start
    if job == "threshold_sweep":  # Libraries order the points differently, and some omit (0, 0).
        fpr, tpr = (np.sort(np.append(0, rates)) for rates in result)
        result = np.trapezoid(tpr, fpr)
    return seconds, np.array(result, dtype=float)


class Processes(dict):
    """A process per contender, started again if it dies."""

    def __missing__(self, name):
        self[name] = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        return self[name]

    def run(self, name, *case):
        for _ in range(5):
            try:
                return self[name].submit(run, name, *case).result()
            except BrokenProcessPool:
                print(f"{name} crashed on {case}", file=sys.stderr)
                self.pop(name).shutdown()
        return None


def race(processes, peers, job, *sample):
    """Our lead on the fastest peer, and both medians, as a cell of a table."""
    first = {name: ran for name in ["ours", *peers] if (ran := processes.run(name, job, *sample))}
    tolerance = 0.3 / sample[0] ** 0.5 if "bootstrap" in job else 1e-6  # Resampling is random.
    for name, (_, result) in first.items():
        np.testing.assert_allclose(result, first["ours"][1], 1e-9, tolerance, err_msg=name)
    times = {name: [] for name in first}
    for turn in range(ROUNDS):
        for name, seconds in times.items():
            has_time = sum(seconds) < SECONDS_PER_CONTENDER or (job == "report" and turn < 3)
            if has_time and (ran := processes.run(name, job, *sample)):
                seconds.append(ran[0])
    medians = {name: 1000 * statistics.median(seconds) for name, seconds in times.items()}
    ours = medians.pop("ours")
    fastest, best = min(medians.items(), key=lambda peer: peer[1])
    digits = 1 if ours < 10 else 0
    return f"{best / ours:.1f}× ({ours:,.{digits}f}; {fastest} {best:,.{digits}f})"


def core(processes):
    print("| Rows | Positive | Scores |", *(f"`{job}` |" for job in CORE_JOBS))
    print("|--:|--:|---|" + "---|" * len(CORE_JOBS))
    for rows, base_rate, form in CORE_CASES:
        peers = ["scors", "polars-ds", "rapidstats"] + ["scikit-learn"] * (rows < 10_000_000)
        cells = [race(processes, peers, job, rows, base_rate, form) for job in CORE_JOBS]
        print(f"| {rows:,} | {base_rate:.0%} | {form} | {' | '.join(cells)} |", flush=True)


def other(processes):
    print("\n| Job | Rows | Lead |\n|---|--:|---|")
    for job, rows, peers in OTHER_CASES:
        cell = race(processes, peers, job, rows, 0.1, "continuous")
        print(f"| {job} | {rows:,} | {cell} |", flush=True)


if __name__ == "__main__":
    running = Processes()
    for part in sys.argv[1:] or ["core", "other"]:
        {"core": core, "other": other}[part](running)
    for process in running.values():
        process.shutdown()
