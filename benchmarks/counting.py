"""Measures `count` on rhythms of many kinds: its error, how often its intervals hold, and its requests.

python -m benchmarks.counting [--cascades FOLDER...]
python -m benchmarks.counting --speed 12 120

A folder holds real repost cascades as JSON files: CED_Dataset/rumor-repost of thunlp/Chinese_Rumor_Dataset, or
dataset/fake_news of cyang03/CHECKED. They are not part of this project.
"""

import argparse
import json
import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from weitrawl.base.beijing import DAY, HOUR, MINUTE, seconds
from weitrawl.base.spans import Span
from weitrawl.sim.busy import ORDINARY_DAY, BusyWord, burst, season

from . import counted_study
from .findings import measure
from .page_model import Site, count, score

START = seconds(2024, 11, 4)
NIGHT_OWLS = (99, 88, 61, 33, 15, 8, 7, 9, 16, 27, 38, 47, 58, 55, 52, 54, 58, 61, 66, 72, 80, 89, 97, 104)
OFFICE_HOURS = (6, 4, 3, 3, 3, 5, 14, 38, 95, 140, 135, 110, 62, 70, 118, 122, 104, 66, 36, 28, 25, 21, 15, 10)
_USUAL_SCHEDULED = BusyWord("", float).scheduled
_LEAST_CASCADE = 200  # reposts


class Case(NamedTuple):
    """Describes one row of the table."""

    name: str
    low: float = 15_000  # posts a day before the season, and at its peak
    high: float = 60_000
    word: dict[str, Any] = {}  # noqa: RUF012
    site: dict[str, int] = {}  # noqa: RUF012
    days: int = 42
    has_cascades: bool = False
    is_sudden: bool = False  # `high` sets in and ends within the hour


CASES = (
    Case("Busy: 15,000 to 60,000 a day"),
    Case("Very busy: 150,000 to 600,000", 150_000, 600_000),
    Case("Middling: 1,000 to 4,000", 1000, 4000),
    Case("A wave: 10 to 30,000", 10, 30_000),
    Case("A sudden wave: 10 to 30,000", 10, 30_000, days=9, is_sudden=True),
    Case("Busy late at night", word={"hours": NIGHT_OWLS}),
    Case("Busy in office hours", word={"hours": OFFICE_HOURS}),
    Case("No night", word={"hours": [max(ORDINARY_DAY) / 2 + rate / 2 for rate in ORDINARY_DAY]}),
    Case("No scheduled posts", word={"scheduled": {}}),
    Case("Three times the scheduled posts", word={"scheduled": {at: 3 * n for at, n in _USUAL_SCHEDULED.items()}}),
    Case("Three times as unsteady", word={"unsteadiness": 0.3}),
    Case("Pages of 20", site={"size": 20}),
    Case("A cap of 32 pages, 25% deleted", word={"deleted": 0.25}, site={"cap": 32}),
    Case("A period of only three days", days=3),
    Case("Real cascades on the busy word", has_cascades=True),
    Case("Real cascades on the middling word", 1000, 4000, has_cascades=True),
)


def read_cascades(folders: list[Path]) -> list[list[int]]:
    """The seconds since midnight of its first day at which each repost of each large cascade appeared."""
    cascades = []
    for path in sorted(path for folder in folders for path in folder.glob("*.json")):
        try:
            found = json.loads(path.read_bytes())
            reposts = found if isinstance(found, list) else found["reposts"]
            times = sorted(datetime.fromisoformat(repost["date"]) for repost in reposts)
        except ValueError:  # some have dates without a year
            continue
        if len(times) >= _LEAST_CASCADE:
            midnight = times[0].replace(hour=0, minute=0, second=0)
            cascades.append([int((time - midnight).total_seconds()) for time in times])
    return cascades


def word_of(case: Case, seed: int, cascades: list[list[int]]) -> BusyWord:
    """Every tenth day has an invented burst, or every third a real cascade, of 15 to 100% of a day's posts."""
    rng, bursts = Random(f"{case.name} {seed}"), Counter[int]()
    level = season(case.low, case.high, START + case.days * DAY // 2, days=7 if case.low < 100 else 14)
    if case.is_sudden:
        third = case.days * DAY // 3
        wave = Span(*(START + part * third + rng.randrange(24) * HOUR for part in (1, 2)))
        return BusyWord(case.name, lambda at: case.high if wave.holds(at) else case.low, seed=seed)
    for day in range(START, START + case.days * DAY, DAY):
        size = level(day) * rng.uniform(0.15, 1)
        if case.has_cascades and rng.random() < 1 / 3:
            times = rng.choice(cascades)
            for offset in times:  # it keeps its time of day, and is scaled up
                bursts[day + offset - offset % MINUTE] += size / len(times)
        elif not case.has_cascades and rng.random() < 0.1:
            bursts.update(burst(day + rng.randrange(7 * HOUR, DAY), size, rng.uniform(0.5, 3) * HOUR))
    return BusyWord(case.name, level, bursts=bursts, seed=seed, **case.word)


def table(cascades: list[list[int]], seeds: list[int], only: str) -> Iterator[str]:
    """The lines of the table of errors."""
    yield "| Word | Daily error | Bias | Intervals that hold | Their width | Requests a day | A search's pages a day |"
    yield "|---|---|---|---|---|---|---|"
    for case in CASES:
        if (case.has_cascades and not cascades) or only not in case.name:
            continue
        period, rows = Span(START, START + case.days * DAY), []
        for seed in (100 * seed + more for seed in seeds for more in range(math.ceil(21 / case.days))):
            site = Site(word_of(case, seed, cascades), **case.site)
            counted = count(site, period)
            pages = sum(
                site.word.page(at, at + HOUR, site.cap + 1, site.size, site.cap)[1] for at in range(*period, HOUR)
            )
            rows.append((*score(site.word, counted, period), counted.requests / case.days, pages / case.days))
        figures = [fmean(column) for column in zip(*rows, strict=True)]
        yield "| {} | {:.1%} | {:+.1%} | {:.0%} | {:.0%} | {:.1f} | {:,.0f} |".format(case.name, *figures)


def speed(budgets: list[int]) -> Iterator[str]:
    """The lines of the table of times, for two years of ten words."""
    yield "| Requests a day | CPU s | Peak MB |\n|---|---|---|"
    for budget in budgets:
        with tempfile.TemporaryDirectory() as folder:
            counted_study.build(Path(folder, "study.db"), budget / len(counted_study.WORDS))
            cpu, _wall, peak = measure("export trend -o trend.csv", Path(folder))
            yield f"| {budget} | {cpu:.1f} | {peak:.0f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cascades", nargs="*", type=Path, default=[], metavar="FOLDER")
    parser.add_argument("--seeds", nargs="*", type=int, default=[21, 22, 23])
    parser.add_argument("--only", default="", help="the rows whose name holds this")
    parser.add_argument("--speed", nargs="+", type=int, metavar="REQUESTS_A_DAY")
    given = parser.parse_args()
    for line in speed(given.speed) if given.speed else table(read_cascades(given.cascades), given.seeds, given.only):
        print(line, flush=True)
