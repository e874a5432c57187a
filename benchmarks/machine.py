"""Machine-written text, judged by models that never saw the text's source or genre."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.bench import Bench
from benchmarks.cases import unseen_writers
from benchmarks.machine_passages import ask, laid_out, passages_table
from pan_eval.verification import auc
from styleseam.console import progress
from styleseam.machine.result import MachineText
from styleseam.model.loader import Model
from styleseam.model.weights import MACHINE as MACHINE_PART
from styleseam.segmentation.machine_text import MachineQuestion
from styleseam.verdicts import FOUND, NOT_JUDGED
from train.card import table
from train.corpus.writers import name_hash, read_genres
from train.machine import calibrating, examples, recipe
from train.machine.corpus import HUMAN, MACHINE, MIXED, LabelledText, by_people, read_labelled
from train.machine.examples import Example

MACHINE_TEXTS = 200  # from each source
POLISHED_TEXTS = 400
BASELINE_TEXTS = 400  # from each source's people and machines
SCHOOL_ESSAYS = ("argugpt", "biscope_essay", "outfox", "school_essays")
CHATBOTS = ("gpt-3.5", "gpt-4", "gpt4", "chatgpt", "claude", "gemini")
DISGUISES = ("paraphrase", "dipper", "humanize")
NAMED_GENRES = ("learners", "essays", "papers")
LONG_TEXT = 1000  # words
Selection = Callable[[LabelledText], bool]


@dataclass(frozen=True)
class Answers:
    """One method's score for each text, and whether it was found. NaN stands for "not judged"."""

    scores: np.ndarray
    found: np.ndarray


def left_out(bench: Bench) -> str:
    """Trains the recipe's folds, and gives each text to the one that left its source out."""
    folders = [bench.corpus("genres") / "train", bench.corpus("writers")]
    folders.append(bench.corpus("more-writers"))
    training = read_labelled([bench.corpus("machine") / "train"]) + by_people(read_genres(folders))
    model = Model.load()
    cache = bench.space.states(model.backbone(model.part(MACHINE_PART)))
    trainer = recipe.Trainer(training, recipe.Settings(), cache, bench.space)
    validation = trainer.cross_validate()
    questions: dict[str, MachineQuestion] = {}
    for fold in progress(validation.folds, desc="calibrating"):
        question = MachineQuestion(validation.model(fold), lambda: cache)
        questions |= dict.fromkeys(fold.without, question)

    texts = _texts(bench)
    layouts = [laid_out(text.text) for text in texts]
    methods = {}
    for name, fast in (("styleseam", False), ("`--fast`", True)):
        pairs = progress(zip(texts, layouts, strict=True), desc=name, total=len(texts))
        answers = [ask(questions[text.source], layout, fast) for text, layout in pairs]
        methods[name] = _answers(answers)
    methods["TF-IDF"] = _baseline(trainer.examples, validation, texts, methods["styleseam"])
    return f"{_documents_table(texts, methods)}\n\n{passages_table(bench, questions)}"


def _texts(bench: Bench) -> list[LabelledText]:
    """Returns the texts that are judged: all of people's, and a sample of the rest."""
    strata = defaultdict(list)
    measure = read_labelled([bench.corpus("machine") / "measure"])
    for text in [*measure, *by_people(unseen_writers(bench))]:
        if text.label != MIXED or text.source == "polished":
            strata[text.source, text.label].append(text)
    most = {HUMAN: None, MACHINE: MACHINE_TEXTS, MIXED: POLISHED_TEXTS}
    texts = []
    for (_, label), members in sorted(strata.items()):
        texts += sorted(members, key=lambda text: name_hash(text.text))[: most[label]]
    return texts


def _answers(results: Sequence[MachineText]) -> Answers:
    ratios = [
        np.nan if each.verdict == NOT_JUDGED else each.log10_likelihood_ratio for each in results
    ]
    return Answers(np.array(ratios, float), np.array([each.verdict == FOUND for each in results]))


def _baseline(
    prepared: Sequence[Example],
    validation: recipe.CrossValidation,
    texts: Sequence[LabelledText],
    judged: Answers,
) -> Answers:
    """Answers as PAN's baseline does, by TF-IDF on the commonest 1-4-grams and a linear model.

    It has the same folds, and its threshold is set by the same rule.
    """
    sample = [each for stratum in examples.strata(prepared) for each in stratum[:BASELINE_TEXTS]]
    sample = [each for each in sample if each.has_one_writer]
    openings = [" ".join(each.opening(300).sentences) for each in sample]
    vectorizer = TfidfVectorizer(ngram_range=(1, 4), max_features=1000, dtype=np.float32)
    features = vectorizer.fit(openings[::5]).transform(openings)
    measured = vectorizer.transform([text.text for text in texts])
    by_machine = np.array([each.by_machine[0] for each in sample])
    sources = np.array([each.text.source for each in sample])
    text_sources = np.array([text.source for text in texts])

    held_out = np.zeros(len(sample))
    scores = np.zeros(len(texts))
    for fold in validation.folds:
        is_out = np.isin(sources, fold.without)
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=300)
        model.fit(features[~is_out], by_machine[~is_out])
        held_out[is_out] = model.decision_function(features[is_out])
        is_asked = np.isin(text_sources, fold.without)
        scores[is_asked] = model.decision_function(measured)[is_asked]
    found = np.zeros(len(texts), dtype=bool)
    for fold in validation.folds:
        people = ~by_machine & ~np.isin(sources, fold.without)
        threshold = calibrating.least_threshold(held_out[people], sources[people])
        found |= np.isin(text_sources, fold.without) & (scores >= threshold)
    is_judged = ~np.isnan(judged.scores)
    return Answers(np.where(is_judged, scores, np.nan), found & is_judged)


def _documents_table(texts: Sequence[LabelledText], methods: dict[str, Answers]) -> str:
    def of_genre(genre: str) -> Selection:
        return lambda text: text.label == HUMAN and text.source == genre

    def is_chatbot_essay(text: LabelledText) -> bool:
        is_plain = text.source in SCHOOL_ESSAYS and text.variant == "prompted"
        return is_plain and text.generator.startswith(CHATBOTS)

    groups: dict[str, Selection] = {
        "People's texts found": lambda text: text.label == HUMAN,
        **{f"… of `{genre}`": of_genre(genre) for genre in NAMED_GENRES},
        f"… of over {LONG_TEXT:,} words": lambda text: (
            text.label == HUMAN and len(text.text.split()) > LONG_TEXT
        ),
        "Chatbots' school essays found": is_chatbot_essay,
        "Essays by models of 2025 found": lambda text: (
            text.source == "slop2025" and text.genre == "essay"
        ),
        "Stories by models of 2024 and 2025 found": lambda text: (
            text.source in ("slop2025", "eqbench") and text.genre == "fiction"
        ),
        "Paraphrased or “humanised” texts found": lambda text: (
            text.label == MACHINE and any(word in text.variant for word in DISGUISES)
        ),
        "People's texts that a model polished, found": lambda text: (
            text.label == MIXED and text.variant.startswith("polish")
        ),
        "… that it rewrote or expanded": lambda text: (
            text.label == MIXED and not text.variant.startswith("polish")
        ),
    }
    is_judged = ~np.isnan(methods["styleseam"].scores)
    rows: list[list[object]] = [
        [
            "AUC, mean over sources",
            is_judged.sum(),
            *(_auc(texts, each) for each in methods.values()),
        ]
    ]
    for name, selection in groups.items():
        chosen = np.array([selection(text) for text in texts]) & is_judged
        shares = [f"{_percent(answers.found[chosen].mean())}" for answers in methods.values()]
        rows.append([name, chosen.sum(), *shares])
    rows.insert(
        2, ["… in the worst source", "", *(_worst(texts, each) for each in methods.values())]
    )
    return table(["With the source left out", "Texts judged", *methods], rows)


def _auc(texts: Sequence[LabelledText], answers: Answers) -> str:
    """Sets each source's machines against its own people or, if it has none, against all people."""
    sources = np.array([text.source for text in texts])
    labels = np.array([text.label for text in texts])
    is_judged = ~np.isnan(answers.scores)
    values = []
    for source in np.unique(sources[labels == MACHINE]):
        people = is_judged & (labels == HUMAN)
        if (people & (sources == source)).sum() >= calibrating.LEAST_TEXTS:
            people &= sources == source
        rows = people | (is_judged & (labels == MACHINE) & (sources == source))
        values.append(auc(labels[rows] == MACHINE, answers.scores[rows]))
    return f"{np.mean(np.array(values, float)):.3f}"


def _worst(texts: Sequence[LabelledText], answers: Answers) -> str:
    found = defaultdict(list)
    for text, score, is_found in zip(texts, answers.scores, answers.found, strict=True):
        if text.label == HUMAN and not np.isnan(score):
            found[text.source].append(is_found)
    large = [source for source in found if len(found[source]) >= calibrating.LEAST_TEXTS]
    worst = max(large, key=lambda source: np.mean(found[source]))
    return f"{np.mean(found[worst]):.1%} (`{worst}`)"


def _percent(share: float) -> str:
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}"
