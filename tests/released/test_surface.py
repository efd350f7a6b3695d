"""What was released keeps working. If this fails, mend the source, never the list."""

from pathlib import Path

from tests.released.surface import surface


def breaks(released, present):
    def names(arguments):
        return [one.strip("*!") for one in arguments]

    def required(arguments):
        return set(names(one for one in arguments if one.endswith("!")))

    by_position, now = ([one for one in both if one[0] != "*"] for both in (released, present))
    return [
        *(f"{name} is gone" for name in set(names(released)) - set(names(present))),
        *(f"{name} is now required" for name in required(present) - required(released)),
        *(["the order has changed"] if names(now)[: len(by_position)] != names(by_position) else []),
    ]


def test_every_released_name_argument_flag_and_route_is_there():
    present = surface()
    lines = Path(__file__).with_name("surface.txt").read_text().splitlines()
    released = {name: taken.split() for name, _, taken in (line.partition("\t") for line in lines)}
    faults = {
        name: breaks(released[name], present[name]) if name in present else ["gone"] for name in released
    }
    assert {name: found for name, found in faults.items() if found} == {}
