"""How well `analyze` finds a second writer in real documents, and how often it imagines one."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import Cases, unseen_writers
from pan_eval.verification import auc, cllr
from styleseam import Analysis, ChangeDetector, assembly
from styleseam.changes.experts import Experts
from styleseam.console import progress
from styleseam.detector import with_experts
from styleseam.formats.text import read_text
from styleseam.reliability import WEAKEST
from styleseam.segmentation.analysis import KNOWN
from styleseam.segmentation.scan import overlaps
from styleseam.verdicts import FOUND, INCONCLUSIVE, NONE_FOUND
from train.card import table
from train.parts import CachedModel
from train.splicing.cuts import excerpt
from train.splicing.documents import inserted
from train.splicing.splicer import Run, Splicer, join

MODES = {"Default": False, "`--fast`": True}
VERDICTS = (FOUND, INCONCLUSIVE, NONE_FOUND)
SPLICED = 25  # documents in each genre
MIN_HOST_WORDS = 500
HOST_WORDS = 800
GUEST_WORDS = (150, 400)
LENGTHS = (1000, 5000)  # words
LONG = 50  # documents of each kind
SPLICES = {"other genre": "a guest from another genre", "half": "a stranger wrote half"}


def guests(bench: Bench) -> str:
    """Tabulates the guests that are found and the false alarms, overall and by genre."""
    cases = Cases.read(bench, "documents")
    detector = cached_segmenter(bench)
    spliced = {kind: list(_spliced(bench, cases.genres, kind)) for kind in SPLICES}
    figures: dict[str, list[str]] = {}
    genre_rows = []
    verdict_rows = []
    for mode, fast in MODES.items():
        results = _analyzed(detector, [record["text"] for record in cases.records], fast=fast)
        column = _figures(cases, results)
        for kind, texts in spliced.items():
            found = _is_found(_analyzed(detector, texts, fast=fast))
            column[f"Found: {SPLICES[kind]} ({len(texts)} documents)"] = f"{found.mean():.0%}"
        for name, figure in column.items():
            figures.setdefault(name, []).append(figure)
        genre_rows.append([mode, *_genre_cells(cases, results)])
        for kind, about in (("guest", "a guest"), ("one", "untouched")):
            verdicts = np.array([result.verdict for result in results])[cases["kind"] == kind]
            shares = [f"{np.mean(verdicts == verdict):.0%}" for verdict in VERDICTS]
            verdict_rows.append([f"{mode}, {about}", *shares])
    figure_rows = [[name, *by_mode] for name, by_mode in figures.items()]
    tables = [
        table([f"`documents`: {len(cases.records)}", *MODES], figure_rows),
        table(["AUC; guests found / false alarms", *cases.genres], genre_rows),
        table(["Verdict", *VERDICTS], verdict_rows),
    ]
    return "\n\n".join(tables)


def known(bench: Bench) -> str:
    """Scores `analyze --known`, whose answer for the whole document is the same with `--fast`."""
    cases = Cases.read(bench, "checks")
    detector = cached_segmenter(bench)
    results = []
    for record in progress(cases.records):
        earlier, questioned = record["pair"]
        results.append(detector.analyze(questioned, known=earlier, fast=True))
    groups = {f"`checks`: {len(results)}": np.ones(len(results), dtype=bool)}
    groups |= {f"… {genre}": cases["genre"] == genre for genre in cases.genres}
    ratios = np.array([result.known.log10_likelihood_ratio for result in results if result.known])
    areas = cases.by_genre(auc, cases["same"], ratios)
    costs = cases.by_genre(cllr, cases["same"], ratios)
    words = np.array([_words(result) for result in results])
    known_words = np.array([_words(result, KNOWN) for result in results])
    is_doubted = ratios <= -WEAKEST
    rows = []
    for (name, group), area, cost in zip(
        groups.items(), [areas.mean(), *areas], [costs.mean(), *costs], strict=True
    ):
        sides = (group & cases["same"], group & ~cases["same"])
        named = [f"{known_words[side].sum() / words[side].sum():.0%}" for side in sides]
        doubted = [f"{is_doubted[side].mean():.0%}" for side in sides]
        rows.append([name, f"{area:.3f}", f"{cost:.3f}", " / ".join(named), " / ".join(doubted)])
    header = [
        "`--known --fast`",
        "AUC",
        "Cllr",
        "Words called `known`: the writer's / a stranger's",
        "Texts at 2 to 1 or more against: the writer's / a stranger's",
    ]
    return table(header, rows)


def _words(result: Analysis, author: str | None = None) -> int:
    """Counts the words of one author, or of all."""
    return sum(each.words for each in result.segments if author in (None, each.author))


def long_documents(bench: Bench) -> str:
    """Counts the false alarms in documents by one writer, each judged at both lengths."""
    novels = sorted({read_text(path) for path in bench.corpus("pan14").glob("novels/*/*.txt")})
    collected = ["\n\n".join(writer.passages) for writer in unseen_writers(bench)]
    sources = {"`pan14` novels": novels, "A writer's separate texts, end to end": collected}
    detector = cached_segmenter(bench)
    rows = []
    for name, texts in sources.items():
        long = [text for text in texts if len(text.split(" ")) >= LENGTHS[-1]]
        long = random.Random(0).sample(long, min(LONG, len(long)))
        alarms = []
        for fast in MODES.values():
            for words in LENGTHS:
                openings = [" ".join(text.split(" ")[:words]) for text in long]
                alarms.append(int(_is_found(_analyzed(detector, openings, fast=fast)).sum()))
        rows.append([name, len(long), *alarms])
    columns = [f"{mode}, {words:,} words" for mode in MODES for words in LENGTHS]
    return table(["Found, with one writer", "Documents", *columns], rows)


def cached_segmenter(bench: Bench) -> ChangeDetector:
    """Returns a detector whose segmenter answers `predict` too, and keeps its states on disk."""
    model = CachedModel(None, bench.space)
    return with_experts(model, Experts(everyday=assembly.segmenter(model)))


def _analyzed(detector: ChangeDetector, texts: Sequence[str], *, fast: bool) -> list[Analysis]:
    return list(progress(detector.analyze_many(texts, fast=fast), total=len(texts), unit="doc"))


def _is_found(results: Sequence[Analysis]) -> np.ndarray:
    return np.array([result.verdict == FOUND for result in results])


def _ratios(results: Sequence[Analysis]) -> np.ndarray:
    return np.array([result.log10_likelihood_ratio or 0 for result in results])


def _figures(cases: Cases, results: Sequence[Analysis]) -> dict[str, str]:
    """Returns the overall figures, by name.

    A case's kind is "guest", "one" if it is untouched, or "own" if the writer is their own guest.
    """
    kinds = cases["kind"]
    ratios = _ratios(results)
    found = _is_found(results)
    against_untouched = _areas(cases, ratios, "one").mean()
    against_own = _areas(cases, ratios, "own").mean()
    cost = cllr(kinds[kinds != "own"] == "guest", ratios[kinds != "own"])
    located = [
        _is_located(result, record["span"])
        for result, record in zip(results, cases.records, strict=True)
        if record["kind"] == "guest"
    ]

    def share_found(kind: str) -> str:
        return f"{found[kinds == kind].mean():.0%}"

    return {
        "AUC, guest against untouched": f"{against_untouched:.3f}",
        "AUC, guest against the writer's own other text": f"{against_own:.3f}",
        "Cllr, guest against untouched": f"{cost:.2f}",
        "Found: a guest on the same topic": share_found("guest"),
        "Found: untouched (false alarms)": share_found("one"),
        "Found: a passage of the writer's own other text": share_found("own"),
        "The first passage overlaps the guest's by half": f"{np.mean(located):.0%}",
    }


def _genre_cells(cases: Cases, results: Sequence[Analysis]) -> list[str]:
    found = _is_found(results)
    areas = _areas(cases, _ratios(results), "one")
    cells = []
    for genre, area in zip(cases.genres, areas, strict=True):
        in_genre = cases["genre"] == genre
        hits = found[in_genre & (cases["kind"] == "guest")].mean()
        alarms = found[in_genre & (cases["kind"] == "one")].mean()
        cells.append(f"{area:.2f}; {hits:.0%} / {alarms:.0%}")
    return cells


def _areas(cases: Cases, ratios: np.ndarray, other: str) -> np.ndarray:
    """Returns each genre's AUC of the cases with a guest against those of the `other` kind."""
    kinds = ["guest", other]
    compared = Cases([record for record in cases.records if record["kind"] in kinds])
    rows = np.isin(cases["kind"], kinds)
    return compared.by_genre(auc, compared["kind"] == "guest", ratios[rows])


def _is_located(result: Analysis, span: Sequence[int]) -> bool:
    """Says whether the first passage overlaps the guest's `span` by half."""
    if not result.passages:
        return False
    first = result.passages[0]
    return bool(overlaps(np.array([first.start, first.end]), np.array(span)) >= 0.5)


def _spliced(bench: Bench, genres: Sequence[str], kind: str) -> Iterator[str]:
    """Splices documents from the unseen writers of these genres, cut at paragraphs."""
    splicer = Splicer([writer for writer in unseen_writers(bench) if writer.genre in genres])
    for name, genre in splicer.genres.items():
        rng = random.Random(f"{name} {kind}")
        hosts = [passage for passage in genre.passages if passage.count_words() >= MIN_HOST_WORDS]
        for host in rng.sample(hosts, min(SPLICED, len(hosts))):
            guest = splicer.guest(host, kind, rng)
            if kind == "half":
                first = Run(host, excerpt(host, HOST_WORDS / 2, True, rng))
                second = Run(guest, excerpt(guest, HOST_WORDS / 2, True, rng))
                runs = [first, second]
            else:
                guest_run = Run(guest, excerpt(guest, rng.randint(*GUEST_WORDS), True, rng))
                host_run = Run(host, excerpt(host, HOST_WORDS, True, rng))
                runs = inserted([host_run], guest_run, True, rng)
            splice = join(name, kind, runs, True)
            if splice:
                sentences = zip(splice.prose.sentences, splice.prose.opens, strict=True)
                yield "".join(f"\n\n{text}" if opens else f" {text}" for text, opens in sentences)
