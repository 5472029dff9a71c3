"""A watch counts a word that outruns its budget."""

import pytest

from tests.support import HOUR, at
from weitrawl.sim import BusyWord

START = at("2026-08-03T06:00")


def test_a_word_that_outruns_the_budget_is_counted(live, world, site, clock, notices):
    world.add_account("某人")
    world.busy.append(word := BusyWord("感冒", lambda at: 9000 if at >= START else 10))
    live.search("感冒", since="2026-08-03")
    clock.advance(6 * HOUR)
    site.log.clear()
    with clock.running_for(3 * HOUR):
        live.watch(budget=60)
    assert any("It is counted from a sample" in notice for notice in notices)
    assert len(site.log) < 55  # the budget was not used up
    (row,) = live.rows("trend", by="all", since="2026-08-03 06:00", until="2026-08-03 14:00")
    assert row["reasons"] == ["estimated"]
    truth = word.posts_between(START, START + 8 * HOUR)
    assert row["estimate_low"] <= truth <= row["estimate_high"]
    assert row["estimate"] == pytest.approx(truth, rel=0.15)
