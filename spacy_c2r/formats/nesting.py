"""Turns the nuclei and satellites of treebank files into branches."""

from collections.abc import Iterable
from itertools import pairwise

from ..discourse import Branch

Extent = tuple[int, int]


def nest(
    branches: list[Branch],
    nuclei: Iterable[Extent],
    relation: str,
    satellites: Iterable[tuple[Extent, str]],
) -> Extent:
    """Append the branches over some sibling ranges of EDUs, and return their whole range.

    Several nuclei are joined by `relation` first. Satellites then attach from the nearest
    outwards, those on the right before those on the left.
    """
    members, satellites = sorted(nuclei), sorted(satellites)
    if not members:
        raise ValueError("has satellites but no nucleus")
    start, end = members[0][0], members[-1][1]
    left = [item for item in satellites if item[0][0] < start]
    right = satellites[len(left) :]
    siblings = [*(extent for extent, _ in left), *members, *(extent for extent, _ in right)]
    for (_, last), (first, _) in pairwise(siblings):
        if last != first:
            raise ValueError(f"joins EDUs {last} and {first + 1}, which are not neighbours")
    if len(members) > 1:
        splits = tuple(first for first, _ in members[1:])
        branches.append(Branch(start, end, splits, "NN", relation))
    for (split, end), name in right:
        branches.append(Branch(start, end, (split,), "NS", name))
    for (start, split), name in reversed(left):
        branches.append(Branch(start, end, (split,), "SN", name))
    return start, end
