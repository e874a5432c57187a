"""Quotations and other languages are set aside from one text."""

import random

import pytest

from styleseam import own_words
from styleseam.formats.document import Document
from styleseam.own_words import language
from tests.formats.reading import CASES

ESSAY = (CASES / "others/text/formal1.txt").read_text().strip()
STORY = """She stood at the door and looked into the room. His face was turned away.

"Are you coming?" she asked.

"Not yet. I told you that I would finish this first," he said, and his hand went back to the page.

She sighed, and sat down again."""
FOREIGN = [
    "Le port était calme quand il est descendu ouvrir la boutique, comme tous les matins.",
    "De haven was stil toen hij naar beneden kwam om de winkel te openen, zoals elke dag.",
    "Der Verein hat im Januar beschlossen, die alte Brücke über den Bach zu erneuern.",
    "El puerto estaba tranquilo cuando bajó a abrir la tienda, como todas las mañanas.",
    "Port był cichy, kiedy zszedł otworzyć sklep, tak jak robił to każdego ranka.",
    "В порту было тихо, когда он спустился открыть лавку, как и каждое утро.",
    "港はとても静かでした。彼はいつものように店を開けました。",
]


def set_aside(text, **options):
    own = own_words.choose(Document.plain("t", text), **options)
    return [(text[span.start : span.end], span.reason) for span in own.set_aside]


@pytest.mark.parametrize(
    "quoted",
    [
        '"the timbers were sound"',
        "“unsafe”",
        "‘the surveyor’s opinion’",
        "'it cannot last'",
        "«a waste of money»",
        "„a waste of money“",
        "``a waste of money''",
        '" a waste of money "',
        "“what he called “the old span” is safe”",
        '"what he called "the old span" is safe"',
        "“a bridge that is\nwrapped over two lines”",
        "“The first paragraph ends here.\n\n“The second one goes on to its end.”",
    ],
)
def test_a_quotation_of_any_length_and_marks_is_set_aside(quoted):
    assert set_aside(f"{ESSAY} The report has {quoted} on its first page.") == [
        (quoted, "quotation")
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "The members' dues and the workers' wages are late.",
        'It is a 12" beam, and the other is 14" wide.',
        "'Tis the habit of the '90s, and it isn't ours.",
        'One mark " is never closed.',
    ],
)
def test_apostrophes_and_inches_open_no_quotation(sentence):
    assert set_aside(f"{ESSAY} {sentence}") == []


@pytest.mark.parametrize(
    "block",
    [
        "    The beams are sound, and we may trust them\n    for another ten years at the least.",
        "The beams are sound, and we may trust them for another ten years. (Dale 1999, 12)",
        '"The beams are sound.\n\nWe may trust them for another ten years at the least."',
    ],
)
def test_a_block_quotation_is_set_aside(block):
    lead = "The surveyor gave us this opinion in the spring:"
    text = f"{ESSAY}\n\n{lead}\n\n{block}\n\nWe did not believe him."
    assert set_aside(text) == [(block.strip(), "quotation")]


@pytest.mark.parametrize(
    ("before", "quoted", "after"),
    [
        ("Here is what the surveyor wrote:\n\n", "The beams are sound, and may be trusted.", ""),
        ("We were told this:\n\n", "The beams are sound, and may be trusted.", "\n— The surveyor"),
        ("The surveyor says ", '"The beams are sound. They may be trusted for years.', ""),
    ],
)
def test_a_quotation_that_is_announced_needs_no_pair_of_marks(before, quoted, after):
    text = f"{ESSAY}\n\n{before}{quoted}{after}\n\nWe did not believe him."
    assert set_aside(text) == [(quoted, "quotation")]


def test_a_letter_in_a_story_is_the_novelists():
    assert set_aside(f"{STORY} Then she wrote:\n\n    My dear, I shall not come tonight.") == []


def test_a_short_english_sentence_stays_with_its_paragraph():
    assert set_aside(f"{ESSAY} It's so bad!\n\n{FOREIGN[3]}") == [(FOREIGN[3], "language")]


def test_a_quotation_leaves_the_end_of_the_writers_sentence():
    text = f'{ESSAY} The report says "the beams are sound for ten more years." We doubt it.'
    assert own_words.choose(Document.plain("t", text)).prose.endswith(
        "The report says . We doubt it."
    )


def test_dialogue_in_a_story_stays_but_what_it_cites_does_not():
    assert set_aside(STORY) == []
    cited = '"All things pass, and the sea remains."'
    assert set_aside(f"{STORY} As the poet wrote, {cited}") == [(cited, "quotation")]


def test_dialogue_in_another_language_stays_for_delta():
    story = (
        "Sie stand an der Tür.\n\n»Kommst du?« fragte sie.\n\n"
        "»Noch nicht«, sagte er und schrieb weiter."
    )
    assert set_aside(story, english_only=False) == []


@pytest.mark.parametrize("foreign", FOREIGN)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_passage_in_another_language_is_set_aside_wherever_it_lies(foreign, gap):
    for parts in ([foreign], [foreign, ESSAY], [ESSAY, foreign], [ESSAY, foreign, ESSAY]):
        assert set_aside(gap.join(parts)) == [(foreign, "language")]
    assert set_aside(foreign, english_only=False) == []


@pytest.mark.parametrize(
    "english",
    [
        "It has a certain je ne sais quoi, and it was agreed de facto.",
        "Stress is common (Portes et al., 2002; Zayas et al., 2005; "
        "Szapocznik et al., 1980; Ruiz et al., 1999).",
        "Great location, clean rooms, friendly staff, excellent breakfast, "
        "lovely garden, quiet street, fair price.",
        "We met José Müller, Zoë Françoise and Łukasz Wałęsa.",
    ],
)
def test_english_with_few_common_words_stays(english):
    assert set_aside(f"{ESSAY} {english}") == []


def test_plain_english_never_loads_the_identifier(monkeypatch):
    monkeypatch.setattr(language, "_identifier", lambda: pytest.fail("The identifier was loaded."))
    assert set_aside(f"{ESSAY}\n\n{ESSAY}") == []


@pytest.mark.parametrize("seed", range(20))
def test_the_spans_are_in_order_and_apart_whatever_the_text(seed):
    rng = random.Random(seed)
    parts = [
        *"\"“”'‘’«»:.",
        "\n\n",
        "\n> ",
        "    ",
        "word",
        " ",
        " ",
        "İ",
        "\ud800",
        *FOREIGN[:2],
        ESSAY[:90],
    ]
    text = "".join(rng.choices(parts, k=200))
    own = own_words.choose(Document.plain("t", text))
    for spans in (own.passed_over, own.split("sentence").passed_over):
        edges = [edge for span in spans for edge in (span.start, span.end)]
        assert edges == sorted(edges)
    assert len(own.blanked) == len(text)


def test_dialogue_stays_in_an_excerpt_that_has_lost_its_paragraphs():
    excerpt = 'it yet." The clerk was sorry. "Get it," said the captain. " I had it a minute ago."'
    assert set_aside(excerpt) == []
