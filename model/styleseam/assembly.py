"""Builds what each job needs from the model's parts. Only here does a part's recipe choose code.

| Job                      | Parts                                                |
|--------------------------|------------------------------------------------------|
| `predict`                | changes, shuffled, and style for the everyday expert |
| `analyze`                | segmentation, machine, style                         |
| `verify`, pairs          | verification, machine, style                         |
| Voight-Kampff            | machine                                              |

Torch takes seconds to import, so whatever needs it is imported only by the job that does.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from styleseam.machine.model import MachineModel
from styleseam.model.loader import Model
from styleseam.model.weights import (
    CHANGES,
    FROZEN_RECIPE,
    MACHINE,
    PAPER_RECIPE,
    SEGMENTATION,
    SHUFFLED,
    VERIFICATION,
    Part,
)
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.analyzer import Analyzer
from styleseam.segmentation.machine_text import MachineQuestion
from styleseam.segmentation.question import Case, Question
from styleseam.segmentation.segmenter import Segmenter
from styleseam.style.model import StyleModel
from styleseam.threads import map_batches_within
from styleseam.trunk.sections import BATCH_CHARACTERS
from styleseam.verification.evidence import Comparator
from styleseam.verification.snippets import Snippets
from styleseam.verification.style_verifier import StyleVerifier

if TYPE_CHECKING:
    from styleseam.changes.experts import Experts, ShuffledPredictor
    from styleseam.frozen.analysis import FrozenSegmenter

CASE_OVERHEAD = 50  # characters that a document counts for in a batch, beyond its own


def style_model(model: Model, part: Part) -> StyleModel:
    """Returns the style model that `part` was fitted on."""
    return StyleModel.read(model.style_of(part))


def comparator(model: Model) -> Comparator:
    """Returns what weighs two sides for `verify`."""
    part = model.part(VERIFICATION)
    if part.recipe == PAPER_RECIPE:
        from styleseam.verification.joined import Joined

        return Joined(part, device=model.device, threads=model.threads)
    if part.recipe == FROZEN_RECIPE:
        from styleseam.frozen.verifier import FrozenVerifier, adaptations

        return FrozenVerifier.read(part, model.encoder(part, adaptations(part)))
    snippets = Snippets.read(part.section("snippets"), model.backbone(part), model.trunk(part))
    return replace(StyleVerifier.read(style_model(model, part), part), snippets=snippets)


def segmenter(model: Model) -> "Segmenter | FrozenSegmenter":
    """Returns what finds the passages of a document for `analyze`."""
    part = model.part(SEGMENTATION)
    if part.recipe == FROZEN_RECIPE:
        from styleseam.frozen.analysis import FrozenSegmenter

        everyday = part.section("everyday")
        return FrozenSegmenter.read(
            everyday, model.encoder(part, FrozenSegmenter.adaptations(everyday))
        )
    found = Segmenter.read(style_model(model, part), part, model.trunk(part))
    machine = model.part(MACHINE)
    # The head reads the segmenter's states, so on another trunk the wording must do alone.
    shares_trunk = machine.config["backbone"] == part.config["backbone"]
    question = MachineQuestion(MachineModel.read(machine), found.trunk if shares_trunk else None)
    return replace(found, machine=question)


def machine_question(model: Model, *, fast: bool = False) -> MachineQuestion:
    """Returns what asks whether a machine wrote a text. With `fast`, it needs no backbone."""
    part = model.part(MACHINE)
    return MachineQuestion(MachineModel.read(part), None if fast else model.trunk(part))


def analyzer(
    finder: "Segmenter | FrozenSegmenter", question: Question, threads: int | None
) -> Callable[[Iterable[Case]], Iterator[Analysis]]:
    """Returns a function that answers one question about a stream of documents."""
    analyze: Callable[[Sequence[Case]], list[Analysis]]
    if isinstance(finder, Segmenter):
        analyze = Analyzer(finder, question).analyze
    else:
        analyze = finder.analyzer(question)

    def size(case: Case) -> int:
        return len(case[0].document.text) + CASE_OVERHEAD

    def stream(cases: Iterable[Case]) -> Iterator[Analysis]:
        return map_batches_within(threads, analyze, cases, size=size, limit=BATCH_CHARACTERS)

    return stream


def experts(model: Model) -> "Experts":
    """Returns what answers for `predict`."""
    from styleseam.changes.experts import Experts

    if not model.holds(CHANGES):
        if model.holds(SHUFFLED):  # It was trained for one edition, so it answers every problem.
            return Experts(shuffled=_shuffled_expert(model))
        if model.holds(SEGMENTATION) and model.settings(SEGMENTATION).get("answers_predict"):
            return Experts(everyday=segmenter(model))
    part = model.part(CHANGES)
    keeps_spaces = bool(part.config.get("keeps_spaces"))
    if part.recipe == PAPER_RECIPE:
        from styleseam.changes.cross_encoders import CrossEncoders

        paper = CrossEncoders.read(part, device=model.device, threads=model.threads)
        return Experts(paper, paper, keeps_spaces=keeps_spaces)
    return replace(_trunk_experts(model, part), keeps_spaces=keeps_spaces)


def _trunk_experts(model: Model, part: Part) -> "Experts":
    """Builds PAN's experts and the everyday one, which share one encoder."""
    from styleseam.changes import wording
    from styleseam.changes.everyday import EverydayExpert
    from styleseam.changes.experts import Experts
    from styleseam.changes.predictors import EnsemblePredictor, read_ensemble
    from styleseam.changes.router import Router

    ensemble, adaptations = read_ensemble(part)
    everyday = part.section("everyday")
    is_frozen = part.recipe == FROZEN_RECIPE and bool(everyday.arrays)
    if is_frozen:
        from styleseam.frozen.analysis import FrozenSegmenter

        adaptations |= FrozenSegmenter.adaptations(everyday)
    encoder = model.encoder(part, adaptations)
    encoder.require_width(ensemble.shape.width)
    pan = EnsemblePredictor(ensemble.eval(), encoder)
    if not everyday.arrays:
        return Experts(pan, pan)
    router = Router(**everyday.under("router."), wording=None)
    if wording.SECTION in part.config:
        classifier = wording.ProseClassifier.read(part.section(wording.SECTION))
        router = replace(router, wording=classifier)
    routed = replace(pan, router=router)
    if is_frozen:
        return Experts(pan, routed, FrozenSegmenter.read(everyday, encoder))
    expert = EverydayExpert.read(everyday, style_model(model, part), ensemble, encoder)
    # The shipped expert for shuffled problems cannot run on another backbone.
    name = part.config["backbone"]["name"]
    fits = model.holds(SHUFFLED) or model.settings(SHUFFLED)["backbone"]["name"] == name
    can_route = fits and "router.order" in everyday.arrays
    return Experts(pan, routed, expert, _shuffled_expert(model) if can_route else None)


def _shuffled_expert(model: Model) -> "ShuffledPredictor":
    part = model.part(SHUFFLED)
    if part.recipe == FROZEN_RECIPE:
        from styleseam.frozen.shuffled import FrozenShuffledExpert

        return FrozenShuffledExpert.read(part, model.trunk(part))
    from styleseam.changes.shuffled.expert import ShuffledExpert

    return ShuffledExpert.read(part, model.trunk(part), model.sentence_encoder(part))
