"""Finds block quotations by their indents."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from styleseam.formats.paragraphs import HEADING_WORDS, is_closed
from styleseam.formats.readers.quantiles import quantile
from styleseam.formats.readers.typeset import Box, Indents, TypesetParagraph

# These are in points, beyond the indents of the body.
MIN_INDENT = 12  # on each of two sides
MIN_LEFT_INDENT = 20  # on the left alone
MAX_INDENT = 115  # Text that is further in stands beside a picture, or is an address.

BODY_QUANTILE = 0.25  # The body is the least indented text that makes up this much.
MIN_WORDS = 10
MAX_WORDS = 400
LONG_PARAGRAPH_WORDS = 40
MAX_UNANNOUNCED_SHARE = 0.4
MIN_PLAIN_SHARE = 0.7  # of the words. Code and tables have fewer plain ones.
PLAIN_WORD = re.compile(r"\W{0,3}[^\W\d_]+(?:[-'’—][^\W\d_]+)*\W{0,4}")
ITEM = re.compile(r"(?:[-–*+•▪◦●○■➢✓o]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)])\s")
CITATION = re.compile(r"[.!?…][\"'”’]? ?[(\[][^()\[\]]{0,80}\d[^()\[\]]{0,20}[)\]]\.?$")


def ends_in_citation(text: str) -> bool:
    """Tells whether a source follows the last full stop, as it does after a block quotation."""
    return bool(CITATION.search(text[-110:]))


def with_quotations(paragraphs: Sequence[TypesetParagraph]) -> list[TypesetParagraph]:
    """Returns the paragraphs, with the reason "quotation" given to those that are set as one."""
    places = defaultdict[Box | None, list[int]](list)
    for place, paragraph in enumerate(paragraphs):
        if paragraph.reason in (None, "heading"):
            places[paragraph.box].append(place)
    marked = list(paragraphs)
    for in_box in places.values():
        for index in _quotations([paragraphs[place] for place in in_box]):
            place = in_box[index]
            marked[place] = replace(paragraphs[place], reason="quotation")
    return marked


def _quotations(paragraphs: list[TypesetParagraph]) -> Iterator[int]:
    """Yields the index of each quoted paragraph, among paragraphs that have the same margins."""
    prose = [paragraph for paragraph in paragraphs if not paragraph.reason]
    lefts = ((paragraph.indents.left, len(paragraph.text)) for paragraph in prose)
    rights = ((paragraph.indents.right, len(paragraph.text)) for paragraph in prose)
    body = Indents(left=quantile(lefts, BODY_QUANTILE), right=quantile(rights, BODY_QUANTILE))
    inset_size = sum(len(paragraph.text) for paragraph in prose if _is_inset(paragraph, body))
    prose_size = sum(len(paragraph.text) for paragraph in prose)
    insets_are_rare = inset_size <= MAX_UNANNOUNCED_SHARE * prose_size
    list_indents = {
        round(paragraph.indents.left) for paragraph in prose if paragraph.indents.in_list
    }
    runs = itertools.groupby(
        range(len(paragraphs)), key=lambda index: _is_inset(paragraphs[index], body)
    )
    for is_inset, run in runs:
        indexes = list(run)
        if not is_inset or indexes[0] == 0:
            continue
        lead = paragraphs[indexes[0] - 1]
        block = [paragraphs[index] for index in indexes]
        if not _may_lead_in(lead) or not _may_be_quoted(block):
            continue
        # One paragraph that is set in from the middle of the body needs no other sign.
        is_alone = len(block) == 1 and indexes[-1] + 1 < len(paragraphs)
        may_continue_item = round(block[0].indents.left) in list_indents
        if (is_alone and insets_are_rare and not may_continue_item) or _is_announced(
            lead, block, body
        ):
            yield from indexes


def _is_inset(paragraph: TypesetParagraph, body: Indents) -> bool:
    depth = paragraph.indents.left - body.left
    least = MIN_INDENT if _is_narrowed(paragraph, body) else MIN_LEFT_INDENT
    return not paragraph.reason and least <= depth <= MAX_INDENT


def _is_narrowed(paragraph: TypesetParagraph, body: Indents) -> bool:
    return paragraph.indents.right - body.right >= MIN_INDENT


def _is_listed(paragraph: TypesetParagraph) -> bool:
    return paragraph.indents.in_list or bool(ITEM.match(paragraph.text))


def _may_lead_in(lead: TypesetParagraph) -> bool:
    """Tells whether a paragraph may introduce a quotation.

    What is indented under a heading, a label, a question or a list's item is the writer's own.
    """
    if lead.reason or _is_listed(lead) or lead.text.endswith("?"):
        return False
    words = len(lead.text.split())
    return words > HEADING_WORDS or (
        words > 1 and (is_closed(lead.text) or lead.text.endswith(","))
    )


def _may_be_quoted(block: list[TypesetParagraph]) -> bool:
    words = [word for paragraph in block for word in paragraph.text.split()]
    if not MIN_WORDS <= len(words) <= MAX_WORDS or any(map(_is_listed, block)):
        return False
    return sum(bool(PLAIN_WORD.fullmatch(word)) for word in words) >= MIN_PLAIN_SHARE * len(words)


def _is_announced(lead: TypesetParagraph, block: list[TypesetParagraph], body: Indents) -> bool:
    """Tells whether more than its left indent shows that the block is a quotation."""
    if all(_is_narrowed(paragraph, body) for paragraph in block) or ends_in_citation(
        block[-1].text
    ):
        return True
    words = sum(len(paragraph.text.split()) for paragraph in block)
    may_be_list = len(block) > 1 and words < LONG_PARAGRAPH_WORDS * len(block)
    return lead.text.endswith((":", ",")) and not may_be_list
