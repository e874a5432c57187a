"""The counts that a reader is asked to check."""

from styleseam.stylometry.habits import Habit
from styleseam.verification.evidence import Evidence, Sides
from styleseam.verification.tallies import Tally, tallies


def counted(first, second, **habits):
    words = (len(first.split()), len(second.split()))
    evidence = Evidence(0.0, **{kind: (Habit(name, 0, 0, 0),) for kind, name in habits.items()})
    return tallies(Sides((), (), ([first], [second]), words), evidence)


def test_the_plainest_differences_come_first_with_true_counts():
    chatty = "I don’t know, it's Ann's dog and we'll see. " * 4
    formal = "However, the dog is not known; the owner is Ann. " * 4
    found = counted(chatty, formal, differing="however")
    assert found[0] == Tally("contractions", 12, 0, shared=False)
    assert {(tally.name, tally.first, tally.second) for tally in found[1:]} == {
        ("“I”", 4, 0),
        ("semicolons", 0, 4),
        ("“however”", 0, 4),
    }


def test_neither_the_subject_nor_chance_is_named():
    assert counted("The dog ran; so far. " + "The dog ran. " * 9, "The cat ran. " * 10) == ()


def test_a_shared_habit_is_counted_in_any_case():
    found = counted("Thus it was, and thus it is.", "It is thus.", shared="thus")
    assert found == (Tally("“thus”", 2, 1, shared=True),)
