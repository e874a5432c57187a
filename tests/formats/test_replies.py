"""A reply loses the mail that it quotes, in any mail program's language."""

import pytest

from benchmarks import samples
from tests.formats.reading import CASES, opened, saved, units
from tests.formats.test_web import PROSE

OWN = PROSE[0]
EARLIER = "All tenants shall remove their bicycles by Friday."
HEADERS = [
    "De : Ann Lee\nEnvoyé : lundi 3 mars 2025 09:12\nÀ : Bo Ray\nObjet : vélos",
    (
        "________________________________\nVan: Ann Lee\nVerzonden: maandag 3 maart 2025 9:12\n"
        "Aan: Bo\nOnderwerp: fiets"
    ),
    (
        "-----Ursprüngliche Nachricht-----\nVon: Ann\nGesendet: Montag, 3. März 2025 09:12\n"
        "An: Bo;\nCy; Di\nBetreff: Rad"
    ),
    (
        "Lähettäjä: Ann\nLähetetty: maanantai 3. maaliskuuta 2025 9.12\nVastaanottaja: Bo\n"
        "Aihe: pyörät"
    ),
    "发件人：Ann <a@example.org>\n发送时间：2025年3月3日 9:12\n收件人：Bo\n主题：自行车",
    "Oddi wrth: Ann <a@example.org>\nAnfonwyd: 3 Mawrth 2025 09:12\nAt: Bo\nPwnc: beiciau",
    (
        "-------- Message transféré --------\nSujet : vélos\nDate : 3 mars 2025 09:12\n"
        "De : Ann <a@example.org>"
    ),
]
INTRODUCTIONS = [
    "Am 03.03.25 um 09:12 schrieb Ann Lee <a@example.org>:",
    "Le lun. 3 mars 2025 à 09:12, Ann Lee <a@example.org> a\nécrit :",
    "пн, 3 мар. 2025 г. в 09:12, Ann Lee <a@example.org>:",
    "Il giorno lun 3 mar 2025 alle ore 09:12 Ann Lee <\na@example.org> ha scritto:",
    "2025年3月3日(月) 9:12 Ann Lee <a@example.org>:",
    "On Mon, Mar 3, 2025 at 9:12 AM Ann Lee <a@example.org>\nwrote:",
]


def test_german_outlook():
    assert units(CASES / "files/mail-german-outlook.eml") == [OWN]


@pytest.mark.parametrize(
    "beginning", HEADERS + INTRODUCTIONS, ids=range(len(HEADERS + INTRODUCTIONS))
)
def test_an_earlier_mail_without_marks(tmp_path, beginning):
    text = f"{OWN}\n\n{beginning}\n\n{EARLIER}\n\n{EARLIER}"
    for ending in ("\n", "\r\n", "\r"):
        assert opened(text.replace("\n", ending)).prose.strip() == OWN

    long_mail = samples.mail(f"{OWN}\n\n" * 99 + text)
    assert units(saved(tmp_path, "a.eml", long_mail.as_bytes())) == [OWN] * 100

    long_mail.set_content(
        text.replace("<", "&lt;").replace("\n\n", "<p>").replace("\n", "<br>"), subtype="html"
    )
    assert units(saved(tmp_path, "a.eml", long_mail.as_bytes())) == [OWN]


@pytest.mark.parametrize(
    "introduction", [*INTRODUCTIONS, "Op 3-3-2025 om 09:12 schreef Ann:", "Ann pisze:"]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_sender_goes_on_below_a_marked_quotation(tmp_path, introduction, gap):
    text = f"{OWN}\n\n{introduction}{gap}> {EARLIER}\n\n{PROSE[1]}"
    assert units(text) == PROSE[:2]
    assert units(saved(tmp_path, "a.eml", samples.mail(text).as_bytes())) == PROSE[:2]


@pytest.mark.parametrize(
    "lines",
    [
        "Name: Ann Lee\nEmail: a@example.org\nDue: 3 March 2025, 09:00\nCourse: History",
        "Van: I came at 10:30.\nAnn: You did not.\nVan: I did.",
        "On 3 May 2019 at 10:30, the mayor wrote:",
        "Before 9:00 on 3 May 2025 we must pack these:",
    ],
    ids=range(4),
)
def test_a_form_a_play_or_a_report_goes_on(lines):
    assert opened(f"{OWN}\n\n{lines}\n\n{PROSE[1]}").prose.endswith(PROSE[1])
