"""Mends the model's mentions with what the lexicon knows for certain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from assistant.language.encoder.word_pieces import Span
from assistant.language.guessing.tagger import NAMING, Mention, Slot
from assistant.language.lexing.tokens import Lattice, Piece

_JOINT = re.compile(r"(?i)[,&+/]|\b(and|or|nor|plus|as well as)\b")
_DISMISSES = re.compile(r"(?i)(, not|\b(and not|but not|rather than|instead of))( the)? $")
_OF = re.compile(r" of (the |an? )?")
_ONLY_A_JOINT = re.compile(rf"(?i)(\s|\bthe\b|{_JOINT.pattern[4:]})*")


def mended(text: str, mentions: Sequence[Mention], lattice: Lattice) -> tuple[Mention, ...]:
    names = list(whole_names(lattice))
    cases = {lattice.span(each) for each in lattice.of_kind("UNIT_NAME")}
    mentions = [each for each in mentions if (each.start, each.end) not in cases]
    mentions = _with_whole_values(text, mentions, lattice)
    snapped = sorted({new for old in mentions for new in _snapped(text, old, names)}, key=_place)
    distinct = list({each.start: each for each in snapped}.values())
    listed = _with_whole_lists(text, distinct, names)
    meant = [
        each
        for at, each in enumerate(listed)
        if not (at and each.slot in NAMING and _DISMISSES.search(text[: each.start]))
    ]
    return tuple(_joined(text, meant, names))


def whole_names(lattice: Lattice) -> dict[Span, Piece]:
    return {lattice.span(piece): piece for piece in lattice.names if piece.whole}


def _with_whole_values(text: str, mentions: list[Mention], lattice: Lattice) -> list[Mention]:
    """A value is all of "32.1" or "June 2020", and two levels of one attribute are both values."""
    tokens = sorted(lattice.of_kind("FIGURE"), key=lambda each: each.start - each.end)
    owners = Counter(each.values[1] for each in tokens if each.values[1:])
    names = whole_names(lattice)
    found = []
    for mention in mentions:
        for token in tokens:
            start, end = lattice.span(token)
            is_level = bool(token.values[1:])
            one_of_two = is_level and owners[token.values[1]] > 1 and (start, end) not in names
            is_value = mention.slot is Slot.VALUE or one_of_two
            has_a_unit = token.kinds == ("FIGURE",)
            if is_value and not has_a_unit and start <= mention.start and mention.end <= end:
                found.append(_mention(text, Slot.VALUE, (start, end)))
                break
        else:
            found.append(mention)
    owned = {(token.end, name) for token in lattice.of_kind("NAME") for name in token.values}
    found += [  # "block I"
        _mention(text, Slot.VALUE, lattice.span(each))
        for each in tokens
        if each.values[1:]
        and (each.start, each.values[1]) in owned
        and text[slice(*lattice.span(each))] == each.values[0]
    ]
    if not any(each.slot is Slot.VALUE for each in found):  # "compare now with never"
        pairs = (each for each in tokens if each.values[1:] and owners[each.values[1]] == 2)
        found += [
            _mention(text, Slot.VALUE, lattice.span(each))
            for each in pairs
            if not found or "LEVEL" in each.kinds
        ]
    return found


def _place(mention: Mention) -> tuple[int, int, str]:
    return mention.start, mention.end, mention.slot


def _mention(text: str, slot: Slot, span: Span) -> Mention:
    return Mention(slot, *span, text[span[0] : span[1]])


def _snapped(text: str, mention: Mention, names: Sequence[Span]) -> Iterator[Mention]:
    """Half of a name is that name, and several names in a row are several mentions."""
    met = [(start, end) for start, end in names if start < mention.end and mention.start < end]
    inside = len(met) == 1 and met[0][0] <= mention.start and mention.end <= met[0][1]
    if mention.slot in NAMING and (inside or met[1:]):
        yield from (_mention(text, mention.slot, span) for span in met)
    else:
        yield mention


def _with_whole_lists(text: str, mentions: list[Mention], names: Sequence[Span]) -> list[Mention]:
    """A name that was passed over belongs to the list that it stands in."""
    for start, end in (*names, *names[::-1]):
        if any(start < each.end and each.start < end for each in mentions):
            continue
        for each in (each for each in mentions if each.slot in NAMING):
            gap = text[each.end : start] if each.end <= start else text[end : each.start]
            if end <= each.start and _OF.fullmatch(gap) and (each.start, each.end) not in names:
                # "the shape of the mass" is the shape
                mentions = [
                    _mention(text, each.slot, (start, end)) if old == each else old
                    for old in mentions
                ]
                break
            if _ONLY_A_JOINT.fullmatch(gap) and (_JOINT.search(gap) or each.slot is Slot.NAME):
                mentions = sorted([*mentions, _mention(text, each.slot, (start, end))], key=_place)
                break
    return mentions


def _joined(text: str, mentions: list[Mention], names: Sequence[Span]) -> list[Mention]:
    """Two causes with no "and" between them are one: "[smoked] more [cigarettes]"."""
    found = mentions[:1]
    for before, after in pairwise(mentions):
        is_an_end = before.slot is after.slot and after.slot in (Slot.CAUSE, Slot.EFFECT)
        are_names = all((each.start, each.end) in names for each in (before, after))
        if is_an_end and not are_names and not _JOINT.search(text[before.end : after.start]):
            found[-1] = found[-1]._replace(end=after.end, text=f"{found[-1].text} {after.text}")
        else:
            found.append(after)
    return found
