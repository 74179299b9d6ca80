"""What is said about the sources: joins, stacks, samples, and what was not read."""

from collections.abc import Iterator

from assistant.model import source as said
from assistant.model.replies.reply import Line, Tone
from assistant.model.source import Unread
from assistant.wording.phrases import counted, listing
from assistant.wording.speech import phrase

_UNREAD = {
    Unread.OTHER_KIND: "not named as RDF or as a table. Name such a file by itself to have it read",
    Unread.NO_TABLE: "it holds no table",
    Unread.HIDDEN: "it is hidden",
    Unread.UNLINKED: "none of its columns names the cases of the graph beside it",
    Unread.DUPLICATE: "it repeats the rows of another table",
    Unread.NESTED: "its cells hold lists, records or binary data",
}


def _quoted(texts: tuple[str, ...], most: int = 5) -> str:
    return listing((f'"{each[:40]}"' for each in texts), most=most)


@phrase.register
def _(reply: said.NotRead) -> Iterator[Line]:
    reason = _UNREAD[reply.reason] if isinstance(reply.reason, Unread) else reply.reason
    yield Line(f"I did not read {listing(reply.names, most=20)}: {reason}.", Tone.DETAIL)


@phrase.register
def _(reply: said.RowsPassedOver) -> Iterator[Line]:
    yield Line(
        f"In {reply.source}, I left out {counted(reply.count, 'row')} that I took for totals, "
        f"notes or further headings and tables: {_quoted(reply.first_cells)}.",
        Tone.DETAIL,
    )


@phrase.register
def _(reply: said.NoHeadings) -> Iterator[Line]:
    yield Line(
        f"{reply.source} has no row of headings, so its columns go by their letters. "
        'Say "rename column A to ..." to name them.',
        Tone.WARNING,
    )


@phrase.register
def _(reply: said.Stacked) -> Iterator[Line]:
    yield Line(
        f"{listing(reply.sources, most=6)} are of the same shape, so I put them together, "
        "noting the file that each entry came from."
    )


@phrase.register
def _(reply: said.ReplicatesStacked) -> Iterator[Line]:
    yield Line(
        f"In {reply.source}, I took {listing(reply.headings, most=4)} for independent replicates "
        f"of {_quoted(reply.names)}, and made each a case."
    )


@phrase.register
def _(reply: said.Joined) -> Iterator[Line]:
    columns = "column" if len(reply.headings) == 1 else "columns"
    matched = f"{reply.matched:,} of its {counted(reply.rows, 'row')}"
    if reply.matched == reply.rows:
        matched = f"all {reply.rows:,} of its rows"
    yield Line(
        f"I joined {reply.source} to {reply.other} on its {columns} {_quoted(reply.headings)}: "
        f"{matched} matched."
    )
    if left := reply.rows - reply.matched:
        examples = f" (such as {_quoted(reply.unmatched)})" if reply.unmatched else ""
        fate = "left out" if reply.unmatched_left_out else "kept, with gaps"
        verb = "is" if left == 1 else "are"
        yield Line(
            f"The {counted(left, 'row')} with no match{examples} {verb} {fate}.", Tone.DETAIL
        )
    if reply.repeated:
        yield Line(
            f"In {counted(reply.repeated, 'row')} it names a case for the second time. "
            "The values of such a case are taken together.",
            Tone.WARNING,
        )


@phrase.register
def _(reply: said.Unlinked) -> Iterator[Line]:
    verb, them = ("is", "it") if len(reply.sources) == 1 else ("are", "them")
    yield Line(
        f"{listing(reply.sources, most=6)} {verb} unlinked: nothing ties {them} to the rest of "
        "the data, so no question can span both.",
        Tone.WARNING,
    )


@phrase.register
def _(reply: said.EndpointSampled) -> Iterator[Line]:
    if reply.members:
        yield Line(
            f"I fetched {reply.taken:,} of the {reply.members:,} cases on the endpoint: a sample "
            "drawn by the MD5 hashes of their IRIs, as good as random and the same each time."
        )
    else:
        yield Line(
            f"The endpoint could not go through the whole class, so I fetched the first "
            f"{reply.taken:,} cases that it gave. They are no random sample.",
            Tone.WARNING,
        )


@phrase.register
def _(reply: said.LinksNotFetched) -> Iterator[Line]:
    yield Line(
        f"On the endpoint I did not follow {listing(reply.properties, most=6)}: "
        "there are too many such links.",
        Tone.DETAIL,
    )
