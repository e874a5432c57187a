"""LaTeX source gives the prose that it would print."""

import pytest

from styleseam import StyleseamError
from tests.formats.reading import CASES, opened, passed_over, saved, units
from tests.formats.test_web import PROSE


def source(tmp_path, body, name="a.tex"):
    text = (
        f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
        "Notes to myself."
    )
    return saved(tmp_path, name, text.encode())


def test_commands_and_comments_are_not_judged():
    assert units(CASES / "files/latex-source.tex") == PROSE


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"She said ``no''---or `don't'.", ["She said “no”—or ‘don't’."]),
        (r"A caf\'e, \emph{na\"{\i}ve} and 5\% \textbf{off}.", ["A café, naïve and 5% off."]),
        ("It left % at last\nearly.% Cut?\n\nIt sank.", ["It left early.", "It sank."]),
        ("It left\n% Cut?\nearly.", ["It left early."]),
        (r"It left~\citep[see][p.~4]{a}, late (\ref{b}).\label{c}", ["It left, late."]),
        (r"See \href{https://example.org/a%20b}{the page} now.", ["See the page now."]),
        (r"It \iffalse sank { \fi left \textcolor{red}{early}.", ["It left early."]),
        (
            r"\begin{itemize}[nosep]\item It left. \item It sank.\end{itemize}",
            ["It left.", "It sank."],
        ),
        (r"\begin{abstract}It left.\end{abstract}\noindent It sank.", ["It left.", "It sank."]),
    ],
)
def test_what_is_printed(tmp_path, body, expected):
    assert units(source(tmp_path, body)) == expected


def test_what_is_marked(tmp_path):
    body = r"""\section*{Why?} The boat\footnote{A note.} left $x^2$ early.
    \begin{quote}Not mine.\end{quote}
    \begin{figure}[h]\includegraphics{a.png}\caption{A gull.}\end{figure}
    \begin{verbatim}run % {\end{verbatim}
    \begin{tabular}{l}Rope\end{tabular}"""
    path = source(tmp_path, body, "no-suffix")
    assert units(path) == ["The boat left early."]
    assert passed_over(path) == [
        ("heading", "Why?"),
        ("note", "A note."),
        ("formula", "$x^2$"),
        ("quotation", "Not mine."),
        ("caption", "A gull."),
        ("code", "run"),
        ("table", "Rope"),
    ]


def test_no_other_file_is_read(tmp_path):
    outside = saved(tmp_path, "b.tex", b"OUTSIDE")
    document = opened(source(tmp_path, f"It left.\\input{{{outside}}}"))
    assert document.text == "It left."
    assert "\\input" in document.warnings[0]


def test_deep_braces_are_refused(tmp_path):
    with pytest.raises(StyleseamError, match=r"a\.tex: .*nest too deep"):
        opened(source(tmp_path, "{" * 2000))
