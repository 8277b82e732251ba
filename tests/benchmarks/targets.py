"""The speed targets for two cores, and how each is judged from the figures of a run."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from tests.benchmarks.harness import Cost, duration, shape


@dataclass(frozen=True)
class Target:
    """`judge` turns all the figures of one name into the peer's, ours, and whether it is met."""

    part: str
    figure: str
    work: str
    aim: str
    judge: Callable
    worst_over: tuple[str, ...] = ()


def faster(part, figure, work, peer, times, gb=math.inf):
    def judge(found):
        theirs, ours, memory = found[0]["peer"], found[0]["ours"], found[0].get("gb", 0)
        met = theirs >= times * ours and memory < gb
        # Rounded down, so that a miss never reads as the target.
        gain = math.floor(10 * theirs / ours) / 10
        return f"{peer} {duration(theirs)}", f"{Cost(ours, memory)}: {gain}×", met

    aim = f"{times}×" if times > 1 else "No slower"
    return Target(part, figure, work, aim + _under(gb), judge)


def within(part, figure, work, seconds, peer="", gb=math.inf):
    def judge(found):
        ours = Cost(median(one["ours"] for one in found), max(one.get("gb", 0) for one in found))
        return peer, str(ours), ours.seconds <= seconds and ours.gb < gb

    return Target(part, figure, work, _aim(seconds) + _under(gb), judge)


def at_worst(figure, work, seconds, peer=""):
    def judge(found):
        worst = max(found, key=lambda one: one["ours"])
        over = sum(one["ours"] > seconds for one in found)
        count = f"; {over} of {len(found)} are over" if over else f", the worst of {len(found)}"
        return peer, f"{duration(worst['ours'])} ({worst['where']}){count}", not over

    parts = ("window", "features", "first-run", "biobank")
    return Target("window", figure, work, _aim(seconds), judge, parts)


def _frames(found):
    rates = ", ".join(f"{name} {math.floor(rate)}" for name, rate in found[0].items())
    return "Orange 4", rates, min(found[0].values()) >= 30


def _kept_sets(found):
    kept, seconds = found[0]["kept"], found[0]["ours"]
    return "", f"{kept:,} in {duration(seconds)}", kept >= 10_000 and seconds <= 180


def _aim(seconds):
    return f"{1000 * seconds:g} ms" if seconds < 1 else f"{seconds:g} s"


def _under(gb):
    return f", under {gb} GB" if gb < math.inf else ""


def _axes(size, *aim):
    return faster("axes", f"axes {shape(*size)}", f"bed to 10 PCs, {shape(*size)}", "plink2", *aim)


def _labels(n, seconds):
    for share, aim in ((0.1, seconds), (0.5, 2 * seconds)):
        work = f"Label to LLDA plot and calls, {n:,} samples, {share:.0%} known"
        yield within("window", f"label {n} {share}", work, aim)


# fmt: off
TARGETS = [
    _axes((485, 525_000), 2),
    _axes((2504, 200_000), 8, 1),
    _axes((2504, 200_000, 0.01), 5, 1),
    _axes((10_000, 100_000), 8, 2),
    faster("vcf", "vcf read", "Gzipped VCF to packed calls, 2,504 × 45,000", "plink2", 1),
    faster("vcf", "vcf process", "The same, with Python's start-up", "plink2", 1),
    *_labels(500, 0.05),
    *_labels(2504, 0.25),
    *_labels(10_000, 2),
    at_worst("stall", "Longest stall of the window", 0.1, "Orange 23 to 35 s"),
    at_worst("cancel", "A cancel takes effect", 0.5),
    within("window", "launch", "Launch to a usable window", 1.5, "Orange 3.3 s"),
    within("first-run", "first launch", "The same, first after an install", 1.5),
    Target("frames", "frames", "Frames a second at 100,000 points", "30", _frames),
    faster("six-tables", "six tables", "Six tables, 200 trials each", "scikit-learn loop", 10),
    faster("six-tables", "six tables spread", "The same, with the peer on every core",
           "scikit-learn", 10),
    within("six-tables", "first figures", "Their first figures, in the window", 1),
    faster("table-two", "table two 0", "Table 2, three data sets, 100 splits, dimension chosen",
           "scikit-learn loop", 5),
    faster("table-two", "table two 8", "The same, dimension 8", "scikit-learn loop", 5),
    faster("ga-knn", "fitness", "GA/kNN fitness on colon, one thread", "Batched NumPy", 25),
    Target("ga-knn", "kept sets", "GA/kNN's kept sets on colon", "10,000 in 180 s", _kept_sets),
    within("biobank", "biobank window", "100,000 × 50,000 plotted, lassoed and assigned", 120,
           gb=4),
    within("biobank", "biobank project", "The same through `project`", 120, gb=4),
    within("biobank", "biobank assign", "The same through `assign`", 120, gb=4),
    faster("gram", "gram Without AVX-512", "Gram matrix without AVX-512", "float32 BLAS", 1),
]
# fmt: on
