"""Puts a machine's passage into a person's text, so that the trunk reads it in that company."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from train.machine.corpus import HUMAN, MACHINE
from train.machine.examples import Example, strata

GUEST_WORDS = (150, 400)
HOST_WORDS = (200, 800)


@dataclass(frozen=True)
class Splice:
    """A guest's sentences, which come before the host's sentence at `place`."""

    host: Example
    guest: Example
    place: int

    @property
    def sentences(self) -> tuple[str, ...]:
        host = self.host.sentences
        return (*host[: self.place], *self.guest.sentences, *host[self.place :])

    @property
    def guest_rows(self) -> slice:
        return slice(self.place, self.place + len(self.guest.sentences))


def splices(examples: Sequence[Example], count: int) -> list[Splice]:
    """Makes up to `count` splices, which take the sources in turn.

    Texts are drawn from the end of each source, because the crops are drawn from its start.
    """
    hosts = _in_turn(examples, HUMAN, HOST_WORDS[0])
    guests = _in_turn(examples, MACHINE, GUEST_WORDS[0])
    made = []
    for host, guest in zip(hosts[:count], guests, strict=False):
        rng = random.Random(f"splice {guest.text.text}")
        around = host.run(rng.randint(*HOST_WORDS), rng)
        passage = guest.run(rng.randint(*GUEST_WORDS), rng)
        made.append(Splice(around, passage, rng.randint(0, len(around.sentences))))
    return made


def _in_turn(examples: Sequence[Example], label: str, least_words: int) -> list[Example]:
    """Returns each source's last text that is long enough, then its last but one, and so on."""
    eligible = [each for each in examples if each.text.label == label and each.words >= least_words]
    turns = [pair for stratum in strata(eligible) for pair in enumerate(reversed(stratum))]
    return [example for _, example in sorted(turns, key=lambda pair: pair[0])]
