from itertools import starmap
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eti_core.events.assembly import MAX_DEPTH, MAX_EVENTS, assemble
from eti_core.events.candidates import Argument

THEME, CAUSE = 0, 1
# Mentions below this are triggers. The last two of them are on one word.
ENTITY = 10


def assembled(*frames):
    """Each frame is a probability, a trigger, and then roles with their mentions."""
    scored = SimpleNamespace(
        mentions=SimpleNamespace(
            is_trigger=np.arange(100) < ENTITY, words=np.array([*range(9), 8, *range(10, 100)])
        ),
        triggers=np.array([frame[1] for frame in frames], int),
        arguments=lambda places: [tuple(starmap(Argument, frames[place][2:])) for place in places],
        truncated=np.empty(0, int),
    )
    return assemble(scored, np.array([frame[0] for frame in frames]))


def test_an_outer_frame_is_repeated_for_each_inner_event():
    assembly = assembled((0.5, 0, (THEME, 1)), (0.8, 1, (THEME, 10)), (0.6, 1, (THEME, 11)))
    assert [(event.trigger, event.arguments[0].event, event.joint) for event in assembly.events] == [
        (1, -1, 0.8),
        (1, -1, 0.6),
        (0, 0, 0.4),
        (0, 1, 0.3),
    ]
    kept = assembly.closed(np.array([False, True, True, True]))
    assert [(event.trigger, event.arguments) for event in assembly.only(kept)] == [
        (1, ((THEME, 11, -1),)),
        (0, ((THEME, 1, 0),)),
    ]


def test_of_frames_that_contradict_each_other_the_likeliest_stays():
    whole, part, swapped = [(THEME, 10), (CAUSE, 11)], [(THEME, 10)], [(THEME, 11), (CAUSE, 10)]
    [event] = assembled((0.4, 0, *part), (0.6, 0, *whole), (0.5, 0, *swapped)).events
    assert [argument[:2] for argument in event.arguments] == whole


def test_two_types_on_one_word_may_nest_but_not_say_the_same():
    assert [e.trigger for e in assembled((0.6, 8, (THEME, 10)), (0.7, 9, (THEME, 10))).events] == [9]
    assert [e.trigger for e in assembled((0.6, 8, (THEME, 10)), (0.7, 9, (THEME, 8))).events] == [8, 9]


def test_a_cycle_loses_its_least_likely_frame():
    events = assembled((0.9, 0, (THEME, 1)), (0.8, 1, (THEME, 2)), (0.7, 2, (THEME, 0)), (0.6, 2)).events
    assert [(event.trigger, event.depth) for event in events] == [(2, 1), (1, 2), (0, 3)]


def test_lists_within_lists_are_bounded_and_recorded():
    inner = [(0.9, 1 + number % 2, (THEME, ENTITY + number)) for number in range(20)]
    assembly = assembled((0.9, 0, (THEME, 1), (CAUSE, 2)), *inner)
    assert (len(assembly.events), assembly.truncated) == (20 + MAX_EVENTS, [0])


def test_depth_is_bounded_and_recorded():
    assembly = assembled((0.9, 0), *((0.9, trigger + 1, (THEME, trigger)) for trigger in range(8)))
    assert (len(assembly.events), assembly.truncated) == (MAX_DEPTH, [MAX_DEPTH])


@given(
    st.lists(
        st.tuples(
            st.floats(0, 1), st.integers(0, 4), st.sets(st.sampled_from([0, 1, 2, 3, 4, 10]), max_size=2)
        )
    )
)
def test_no_event_holds_its_own_trigger(frames):
    events = assembled(*((p, trigger, *enumerate(sorted(fillers))) for p, trigger, fillers in frames)).events
    within = []
    for event in events:
        held = [argument for argument in event.arguments if argument.mention < ENTITY]
        assert all(events[argument.event].trigger == argument.mention for argument in held)
        within.append({t for argument in held for t in (argument.mention, *within[argument.event])})
        assert event.trigger not in within[-1]
