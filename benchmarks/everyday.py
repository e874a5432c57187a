"""How well the everyday expert does on ordinary documents, and how surely they reach it."""

import json
from collections.abc import Sequence

import numpy as np

from benchmarks.bench import Bench
from pan_eval.measures import b_cubed, confusion, f1_macro
from styleseam import ChangeDetector, model_folder
from styleseam.changes.everyday import EVERYDAY, Everyday, Finding
from styleseam.changes.grouping import group
from styleseam.changes.router import Router
from styleseam.changes.seams import Pieces
from styleseam.formats import layout, problems
from styleseam.formats.document import Document as Text
from styleseam.formats.text import read_text
from styleseam.formats.units import split_units
from train.card import table
from train.changes import scoring
from train.changes.data import Document, read_splits
from train.everyday import recipe
from train.everyday.deciding import unit_authors
from train.everyday.routing import Means, fit_router
from train.everyday.splicing import LONG_SENTENCES, Spliced, splicers
from train.writers import load_writers

GENRES = ("blog", "fiction")
LONG = 40  # documents with one author, and half as many with more


def scores(bench: Bench) -> str:
    panel = scoring.cached_panel(None, bench.space)
    detector, expert = ChangeDetector(panel), panel.everyday
    assert expert
    rows, groupings, pooled, pieces = [], [], list[Spliced](), list[Pieces]()
    for genre in GENRES:
        documents = _read(bench, genre)
        flat, under_hard = (scoring.answers(detector, documents, level) for level in (None, "hard"))
        f1 = [f"{s.f1:.3f} ({s.low:.3f}–{s.high:.3f})" for s in (scoring.f1(documents, x) for x in (flat, under_hard))]
        routed = np.mean([EVERYDAY in answer.experts for answer in flat])
        rows.append([genre, *f1, f"{routed:.0%}", *_alarms(documents, [any(answer.decisions) for answer in flat])])
        cut = recipe.cut_all(expert, documents)
        groupings.append([genre, *_grouping(expert, documents, [expert.decide(each, 0.5) for each in cut])])
        pooled, pieces = pooled + documents, pieces + cut
    trades = []
    for sensitivity in (0.2, 0.5, 0.8):
        found = [expert.decide(each, sensitivity) for each in pieces]
        said = [i in finding.changes for finding in found for i in range(len(finding.probabilities))]
        both = f1_macro(confusion([change for document in pooled for change in document.changes], said))
        trades.append([sensitivity, f"{both:.3f}", *_alarms(pooled, [bool(finding.changes) for finding in found])])
    alarms = ["One author, change reported", "Several, change reported"]
    return "\n\n".join(
        [
            table(["`everyday`", "F1-macro, no options", "Under `hard/`", "Sent to everyday", *alarms], rows),
            table(["Sensitivity", "F1-macro", *alarms], trades),
            table(["Grouping", "B-cubed F1", "Each segment on its own", "Author count right", "Within one"], groupings),
        ]
    )


def long_documents(bench: Bench) -> str:
    """By fiction writers whom no stage of training has seen. No blogger in `writers` has text enough."""
    expert = scoring.cached_panel(None, bench.space).everyday
    assert expert
    writers, mask = load_writers(bench.corpus("writers"))
    (fiction,) = splicers([writer for writer in writers.test if writer.genre == "fiction"], mask)
    sets = {
        "A few passages' sentences": fiction.documents(120, "test"),
        f"{LONG_SENTENCES} sentences or more": [
            *fiction.long_documents(LONG, "test", mixed=False),
            *fiction.long_documents(LONG // 2, "test, mixed", mixed=True),
        ],
    }
    rows = []
    for name, documents in sets.items():
        found = [expert.decide(each, 0.5) for each in recipe.cut_all(expert, documents)]
        stated = np.mean([f.mixed for f, d in zip(found, documents, strict=True) if not any(d.changes)])
        rows.append([name, *_alarms(documents, [bool(finding.changes) for finding in found]), f"{stated:.2f}"])
    header = [
        "Unseen writers",
        "One author, change reported",
        "Several, change reported",
        "Mean probability, one author",
    ]
    return table(header, rows)


def router(bench: Bench) -> str:
    """Each of the first rows fits a router again, without one genre."""
    with model_folder.opened(None, "changes") as folder:
        part, cache = folder.part(EVERYDAY), bench.space.states(folder.backbone(None))
    splits = read_splits(bench.corpus("pan25"), [bench.corpus("pan24")], limit=None, extra_limit=1500)
    pan = recipe.pan_means(splits, cache)
    writers, mask = load_writers(bench.corpus("writers"))
    routers = {
        f"Trained on {genre.writers[0].genre} alone": fit_router(
            pan, Means.of(recipe.router_documents(genre, recipe.Settings.held_out), cache)
        )
        for genre in splicers(writers.fit, mask)
    } | {"As shipped": Router(**part.under("router."))}
    essays = sorted({read_text(path) for path in bench.corpus("pan14").glob("essays/*/unknown.txt")})[:100]
    sentences = [[unit.text for unit in split_units(Text.plain("essay", essay), "sentence")][:15] for essay in essays]
    tests: dict[str, Sequence[Document]] = {
        **{f"`everyday` {genre}": _read(bench, genre) for genre in GENRES},
        "`pan14` essays": [Document("pan14", EVERYDAY, tuple(units), ()) for units in sentences if units],
        "PAN validation": splits.validation,
    }
    means = [Means.of(documents, cache) for documents in tests.values()]
    rows = [[name, *(f"{np.mean(m.signs(r) @ r.weights > 0):.1%}" for m in means)] for name, r in routers.items()]
    return table(["Sent to everyday", *tests], rows)


def _read(bench: Bench, genre: str) -> list[Spliced]:
    documents = []
    for entry in layout.find(bench.corpus("everyday") / genre, layout.PROBLEMS):
        truth = json.loads(read_text(entry.path.with_name(f"truth-problem-{entry.id}.json")))
        units, changes, authors = problems.read_units(entry.path), truth["changes"], truth["paragraph-authors"]
        documents.append(Spliced(genre, EVERYDAY, tuple(units), tuple(changes), tuple(authors)))
    return documents


def _alarms(documents: Sequence[Document], said: Sequence[bool]) -> list[str]:
    several = np.array([any(document.changes) for document in documents])
    return [f"{np.mean(x):.1%} of {len(x)}" for x in (np.array(said)[~several], np.array(said)[several])]


def _grouping(expert: Everyday, documents: Sequence[Spliced], found: Sequence[Finding]) -> list[str]:
    figures = []
    for document, finding in zip(documents, found, strict=True):
        authors = group(finding.pieces.between(finding.changes), expert.verifier, expert.rules.group_threshold)
        spread = [unit_authors(finding.changes, x, len(document.units)) for x in (authors, range(len(authors)))]
        error = abs(len(set(authors)) - len(set(document.authors)))
        figures.append([*(b_cubed(document.authors, each) for each in spread), error == 0, error <= 1])
    grouped, apart, right, near = np.mean(figures, axis=0)
    return [f"{grouped:.3f}", f"{apart:.3f}", f"{right:.0%}", f"{near:.0%}"]
