"""The estimator and the choice of pages, against busy words whose truth is known, without HTTP."""

import pytest

from benchmarks.page_model import Site, count, score
from tests.support import DAY, HOUR, JUNE_1
from weitrawl.analysis.counting import next_pages
from weitrawl.analysis.counting.intervals import interval
from weitrawl.analysis.counting.measures import Paging
from weitrawl.analysis.counting.volume import Evidence, Volume
from weitrawl.base.probes import Ask, Probe
from weitrawl.base.spans import Span
from weitrawl.sim.busy import BusyWord, burst

FORTNIGHT = Span(JUNE_1, JUNE_1 + 14 * DAY)
FIRST_DAY = Span(JUNE_1, JUNE_1 + DAY)


def steady(posts, **more):
    return BusyWord("感冒", lambda at: posts, **more)


def wave(since, until=FORTNIGHT.until, posts=9000, **more):
    return BusyWord("感冒", lambda at: posts if since <= at < until else 10, **more)


def bounds(volume, span):
    amount = volume.amount(span)
    return interval(amount.posts, amount.variance)


@pytest.mark.parametrize(("size", "cap", "deleted"), [(10, 50, 0.06), (20, 32, 0.3)])
def test_page_size_cap_and_deleted_places_are_learnt(size, cap, deleted):
    word = steady(20_000, deleted=deleted)
    counted = count(Site(word, size, cap), FORTNIGHT)
    found = score(word, counted, FORTNIGHT)
    assert (counted.volume.paging.cap, counted.requests <= 12 * 14) == (cap, True)
    assert (found.error < 0.04, found.held > 0.85, found.width < 0.25) == (True, True, True)
    assert all(probe.page < cap for probe in counted.evidence.probes)


def test_scheduled_posts_are_found_in_the_quieter_hours():
    word = steady(20_000, scheduled={0: 0.15})
    counted = count(Site(word), FORTNIGHT)
    assert counted.volume.rhythm.extras[0].minutes == pytest.approx(9, rel=0.3)
    assert abs(score(word, counted, FORTNIGHT).bias) < 0.04


def test_a_burst_draws_the_requests_and_lies_in_its_interval():
    word = steady(8000, bursts=burst(JUNE_1 + 3 * DAY + 11 * HOUR + 900, 12_000, 1.5 * HOUR))
    counted = count(Site(word), Span(JUNE_1, JUNE_1 + 7 * DAY))
    hours = {(probe.window.until - JUNE_1) // HOUR - 3 * 24 for probe in counted.evidence.probes}
    day = Span(JUNE_1 + 3 * DAY, JUNE_1 + 4 * DAY)
    amount = counted.volume.amount(day)
    assert hours >= {11, 12, 13}
    assert abs(amount.posts - word.posts_between(*day)) < 2 * amount.variance**0.5 < 0.4 * amount.posts


@pytest.mark.parametrize("hour", [2, 9, 14, 21])
def test_the_days_before_a_sudden_wave_stay_quiet(hour):
    word, period = wave(JUNE_1 + 2 * DAY + hour * HOUR, posts=60_000, seed=hour), Span(JUNE_1, JUNE_1 + 5 * DAY)
    counted = count(Site(word), period)
    low, high = bounds(counted.volume, period)
    assert counted.volume.posts(Span(JUNE_1, JUNE_1 + 2 * DAY)) < 50
    assert low <= word.posts_between(*period) <= high
    assert sum(probe.page > max(1, probe.last_page) for probe in counted.evidence.probes) <= 6


def test_a_missing_page_puts_its_window_in_doubt_until_the_first_page_is_read():
    site, second_day = Site(wave(JUNE_1 + DAY)), Span(JUNE_1 + DAY, JUNE_1 + 2 * DAY)
    probes = [site.answer(Ask(day, 49)) for day in (FIRST_DAY, second_day)]
    volume = Volume(Evidence(probes))
    (planned,) = next_pages.choose([next_pages.Word(volume, [Span(JUNE_1, second_day.until)])], 1, 12, 0)
    assert (bounds(volume, FIRST_DAY)[0], planned.asks) == (0, [Ask(FIRST_DAY, 1)])
    assert bounds(Volume(Evidence([*probes, site.answer(planned.asks[0])])), FIRST_DAY)[1] < 30
    failed = Probe(FIRST_DAY, 49, -1, (), 0)
    assert not Volume(Evidence([failed, probes[1]])).short_windows


@pytest.mark.parametrize("hour", [6, 7, 8, 9])
def test_a_wave_may_have_begun_at_any_unseen_time_and_is_no_habit(hour):
    site, night = Site(wave(JUNE_1 + hour * HOUR)), Span(JUNE_1, JUNE_1 + 6 * HOUR)
    probes = [site.answer(Ask(Span(JUNE_1, JUNE_1 + end * HOUR), 30)) for end in (10, 11, 12)]
    volume = Volume(Evidence(probes, [(night, site.read(night)[0])]))
    morning, afternoon = Span(night.until, JUNE_1 + 10 * HOUR), Span(JUNE_1 + 12 * HOUR, JUNE_1 + 16 * HOUR)
    low, high = bounds(volume, morning)
    assert low <= site.word.posts_between(*morning) <= high
    assert volume.posts(afternoon) == pytest.approx(site.word.posts_between(*afternoon), rel=0.3)


def test_two_searches_that_reach_back_equally_far_show_that_a_wave_has_ended():
    site, later = Site(wave(JUNE_1 - DAY, JUNE_1 + 8 * HOUR)), Span(JUNE_1 + 9 * HOUR, JUNE_1 + 22 * HOUR)
    probes = [site.answer(Ask(Span(JUNE_1 - DAY, end), 49)) for end in later]
    low, high = bounds(Volume(Evidence(probes)), later)
    assert low <= site.word.posts_between(*later) <= high < 100


def test_fewer_requests_are_spent_where_fewer_will_do():
    counted = count(Site(steady(300)), FORTNIGHT)
    assert counted.requests < 3 * 14
    assert not counted.evidence.read


def test_a_word_that_is_as_cheap_to_read_is_read():
    assert sorted(span for span, _times in count(Site(steady(40)), FORTNIGHT).evidence.read) in (
        [FORTNIGHT],
        [Span(JUNE_1, JUNE_1 + 7 * DAY), Span(JUNE_1 + 7 * DAY, FORTNIGHT.until)],
    )


def test_any_beginning_of_a_round_is_spread_over_the_period():
    year = Span(JUNE_1, JUNE_1 + 364 * DAY)
    (first,) = next_pages.choose([next_pages.Word(Volume(Evidence()), [year])], 4368, 12, 0)
    quarters = {(ask.window.since - JUNE_1) // (91 * DAY) for ask in first.asks[:8]}
    assert (len(first.asks), quarters) == (52, {0, 1, 2, 3})


def test_a_capped_last_page_and_a_page_that_was_not_asked_for_measure_nothing():
    site = Site(steady(20_000))
    first, good = site.answer(Ask(FIRST_DAY, 1)), site.answer(Ask(Span(JUNE_1 - DAY, JUNE_1 + 15 * HOUR), 49))
    far_off = Probe(FIRST_DAY, 50, 50, [JUNE_1 + 100 - second for second in range(10)], 10)
    first_again, clamped = first._replace(page=49), good._replace(window=FIRST_DAY, last_page=46)
    probes = [good, far_off, first_again, clamped]
    assert [measure.until for measure in Paging(probes).measures(probes)] == [good.window.until]
