"""What the briefs on dates, bits, scheduling, caches, codes and tax say, by methods other than their specs'."""

import calendar
from bisect import bisect_right
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import count, groupby, product


def iso_week(year, day):
    return (date(year, 1, 1) + timedelta(days=day - 1)).isocalendar()[:2]


def accepted(packets):
    newest, taken, kept = 0, {0}, []  # these numbers never wrap
    for packet in packets:
        for number in range(newest - 7, newest + 128):
            if (number - packet) % 256 == 0 and number not in taken:
                taken.add(number)
                kept.append(packet)
        newest = max(taken)
    return tuple(kept)


def ages(times, fresh, grace, delay):
    fetches, refreshes, served = [0], [], []  # when each began
    for now in times:
        ended = [began for began in refreshes if began + delay <= now]
        age = min(now - began for began in fetches + ended)
        if age in range(fresh, fresh + grace) and ended == refreshes:
            refreshes.append(now)
        if age not in range(fresh + grace):
            fetches.append(now)
            age = 0
        served.append(age)
    return tuple(served)


def utc_hours(month, day, weekday, hour):
    year = next(year for year in count(2001) if date(year, month, day).isoweekday() % 7 == weekday)
    begins, ends = (
        datetime(
            year,
            edge,
            max(week[calendar.SUNDAY] for week in calendar.monthcalendar(year, edge)),
            1,
            tzinfo=UTC,
        )
        for edge in (3, 10)
    )
    shown = datetime(year, month, day, hour, 30, tzinfo=UTC)
    moments = [shown + timedelta(hours=hours) for hours in range(-3, 4)]
    return tuple(
        moment.hour for moment in moments if moment + timedelta(hours=begins <= moment < ends) == shown
    )


def lane_order(weights, jobs):
    total = sum(weight for weight in weights if weight > 0)
    shares = {lane: Fraction(weight, total) for lane, weight in enumerate(weights) if weight > 0}
    if not shares:
        return ()
    order = []
    for job in range(1, jobs + 1):
        owed = {lane: job * share - order.count(lane) for lane, share in shares.items()}
        order.append(max(owed, key=owed.get))
    return tuple(order)


def bus_traffic(trace, size, lines):
    by_line = defaultdict(list)
    for access in trace:
        by_line[abs(access) // size % lines].append(access)
    loads = stores = 0
    for accesses in by_line.values():
        written = [min(stay) < 0 for _, stay in groupby(accesses, key=lambda access: abs(access) // size)]
        loads += len(written)
        stores += sum(written[:-1])
    return loads, stores


def code_words(lengths):
    codes = {}
    for length, symbol in sorted((length, symbol) for symbol, length in enumerate(lengths) if length > 0):
        strings = map("".join, product("01", repeat=length))
        free = [bits for bits in strings if not bits.startswith(tuple(codes.values()))]
        if not free:
            return ()
        codes[symbol] = min(free)
    return tuple(int("1" + codes[symbol], 2) if symbol in codes else 0 for symbol in range(len(lengths)))


def net_within(shelf, state, city):
    def gross(net):
        return net + sum((Decimal(net) * rate / 100).quantize(1, ROUND_HALF_UP) for rate in (state, city))

    return bisect_right(range(1, shelf + 1), shelf, key=gross)


ORACLES = {"duplicate-filter": accepted, "iso-week": iso_week, "stale-cache": ages}
CONTEST_ORACLES = {
    "canonical-codes": code_words,
    "dirty-lines": bus_traffic,
    "shelf-price": net_within,
    "vanishing-hour": utc_hours,
    "weighted-lanes": lane_order,
}
