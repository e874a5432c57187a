"""Reads LaTeX source: the prose that it would print. It opens no other file and runs nothing."""

import re
import unicodedata
from collections.abc import Iterable

from lxml import etree
from pylatexenc import latex2text, latexwalker
from pylatexenc.latexwalker import LatexNode
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.readers import flow
from styleseam.formats.readers.flow import (
    GLUE,
    INLINE,
    LINE_BREAK,
    LOOSE,
    Element,
    Role,
    aside,
    block,
)

MAX_CHARACTERS = 2_000_000
BEGIN = re.compile(r"^[^%\n]*?\\begin\s*\{document\}", re.MULTILINE)
END = re.compile(r"^[^%\n]*?(\\end\s*\{document\})", re.MULTILINE)
# What is switched off, or is printed as it stands, need not be LaTeX that can be parsed.
VERBATIM = re.compile(
    r"\\[\\%]|%.*|\\(?:url|href)\{[^{}\n]*\}|\\verb\*?(?P<mark>[^\w\s*]).{0,500}?(?P=mark)"
    r"|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)"
    r"|\\begin\{(?P<name>comment|[vV]erbatim\*?|lstlisting|minted)\}(?P<body>(?s:.*?))"
    r"(?:\\end\{(?P=name)\}|\Z)"
)
PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
WHITE_SPACE = re.compile(r"[ \t\n]+")
SINGLE_QUOTES = re.compile(r"`([^`]*?)'(?!\w)")
NO_WORDS = "\x03"  # stands for a citation or the like, until the space before it is dropped

# Each macro's arguments, in pylatexenc's notation: a star, an optional and a required argument.
HEADINGS = dict.fromkeys(
    [
        "part",
        "chapter",
        "section",
        "subsection",
        "subsubsection",
        "paragraph",
        "subparagraph",
        "title",
    ],
    "*[{",
)
MARKED_MACROS = {
    **{name: (arguments, block("heading")) for name, arguments in HEADINGS.items()},
    **dict.fromkeys(
        ["author", "date", "address", "affiliation", "email", "keywords"],
        ("[{", block("front matter")),
    ),
    **dict.fromkeys(
        ["footnote", "footnotetext", "endnote", "marginpar", "thanks"], ("[{", aside("note"))
    ),
    "caption": ("*[{", block("caption")),
    "todo": ("[{", aside("comment")),
    "blockquote": ("[[{", block("quotation")),
    "ensuremath": ("{", aside("formula")),
}
# These print their last argument alone.
WRAPPERS = {
    "textcolor": "[{{",
    "colorbox": "[{{",
    "href": "{{",
    "hyperref": "[{",
    "foreignlanguage": "[{{",
}
WRAPPERS |= {
    "parbox": "[{{",
    "added": "[{",
    "mbox": "{",
    "texttt": "{",
    "textsf": "{",
    "enquote": "*{",
}
CITATIONS = [
    "cite",
    "citep",
    "citet",
    "citealp",
    "citealt",
    "citeauthor",
    "citeyear",
    "citeyearpar",
    "nocite",
]
CITATIONS += [
    "parencite",
    "textcite",
    "autocite",
    "footcite",
    "Citet",
    "Citep",
    "Textcite",
    "newcite",
    "citeA",
]
SILENT = {
    **dict.fromkeys(CITATIONS, "*[[{"),
    **dict.fromkeys(
        ["ref", "eqref", "pageref", "autoref", "cref", "Cref", "label", "index", "url"], "*{"
    ),
    **dict.fromkeys(["input", "include", "includegraphics", "usepackage", "documentclass"], "*[{"),
    **dict.fromkeys(
        ["vspace", "hspace", "color", "pagestyle", "thispagestyle", "pagenumbering"], "*[{"
    ),
    **dict.fromkeys(
        ["bibliography", "bibliographystyle", "sout", "st", "deleted", "selectlanguage"], "[{"
    ),
    **dict.fromkeys(
        ["setlength", "addtolength", "setcounter", "addtocounter", "markboth", "fontsize"], "{{"
    ),
    **dict.fromkeys(["newcommand", "renewcommand", "providecommand"], "*{[[{"),
    **dict.fromkeys(["maketitle", "today", "tableofcontents"], ""),
    "printbibliography": "[",
    "rule": "[{{",
    "addcontentsline": "{{{",
}
ENVIRONMENTS = {
    "quotation": "quote quotation displayquote quoting verse epigraph",
    "formula": (
        "equation align alignat flalign gather multline eqnarray displaymath math subequations"
    ),
    "table": "table tabular tabularx longtable wraptable sidewaystable",
    "caption": "figure wrapfigure subfigure sidewaysfigure tikzpicture picture",
    "code": "algorithm algorithmic alltt listing printed",
    "references": "thebibliography",
    "front matter": "titlepage keyword keywords IEEEkeywords CCSXML",
}
REASONS = {name: reason for reason, names in ENVIRONMENTS.items() for name in names.split()}
ENVIRONMENT_ARGUMENTS = {
    "minipage": "[[[{",
    "multicols": "{",
    "spacing": "{",
    "otherlanguage": "{",
    "proof": "[",
}
ENVIRONMENT_ARGUMENTS |= {
    "itemize": "[",
    "enumerate": "[",
    "description": "[",
    "thebibliography": "{",
}


def read_latex(name: str, text: str) -> Document:
    """Reads the body of a LaTeX document, or all of a chapter that has no preamble."""
    if len(text) > MAX_CHARACTERS:
        raise StyleseamError(
            f"{name}: has more than the limit of {MAX_CHARACTERS:,} characters of LaTeX; split it"
        )
    source = VERBATIM.sub(_made_safe, _body(re.sub(r"\r\n?", "\n", text)))
    tree = Tree()
    try:
        nodes, _, _ = latexwalker.LatexWalker(source, latex_context=_context()).get_latex_nodes()
        tree.add(tree.root, nodes)
    except (RecursionError, latexwalker.LatexWalkerError) as error:
        raise StyleseamError(
            f"{name}: its braces or environments are not closed, or nest too deep"
        ) from error

    warnings = []
    if tree.inputs:
        warnings.append(
            "takes in other files with \\input or \\include, which styleseam did not read"
        )
    parts = (
        (_tidied(text), reason)
        for text, reason in flow.paragraphs(tree.root, tree.roles.__getitem__)
    )
    return Document.joined(name, parts, warnings)


def _body(text: str) -> str:
    begin = BEGIN.search(text)
    start = begin.end() if begin else 0
    end = END.search(text, start)
    return text[start : end.start(1)] if end else text[start:]


def _made_safe(match: re.Match[str]) -> str:
    """Replaces text that the parser would misread, such as a `%` in an address."""
    if match["name"] and match["name"] != "comment":
        plain = re.sub(r"[\\{}$%]", " ", match["body"])
        return f"\\begin{{printed}}{plain}\\end{{printed}}"
    if match[0].startswith(("\\url", "\\href")):
        return match[0].partition("{")[0] + "{}"
    if match["mark"]:
        return "\\url{}"
    if match["name"] or match[0].startswith("\\iffalse"):
        return "{}"
    return match[0]


def _context() -> LatexContextDb:
    """Tells the parser the arguments of the macros and environments that are read here."""
    arguments = {name: spec for name, (spec, _) in MARKED_MACROS.items()} | WRAPPERS | SILENT
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "styleseam",
        macros=[MacroSpec(name, spec) for name, spec in arguments.items()],
        environments=[EnvironmentSpec(name, spec) for name, spec in ENVIRONMENT_ARGUMENTS.items()],
        prepend=True,
    )
    return context


def _tidied(text: str) -> str:
    """Closes the gaps that citations and formulas leave, and turns single marks into quotes."""
    text = re.sub(rf" ?(?:\({NO_WORDS}\)|{NO_WORDS})", "", text)
    text = re.sub(" +", " ", text)
    text = SINGLE_QUOTES.sub(r"‘\1’", text).replace("`", "‘")
    return unicodedata.normalize("NFC", text.strip())


class Tree:
    """Turns LaTeX's nodes into the kind of tree that `flow` reads, with a role for each element."""

    def __init__(self) -> None:
        self.root = etree.Element("node")
        self.roles: dict[Element, Role] = {self.root: INLINE}
        self.inputs = 0
        self._printer = latex2text.LatexNodes2Text(strict_latex_spaces=True)

    def add(self, parent: Element, nodes: Iterable[LatexNode | None]) -> None:
        """Adds what the nodes print."""
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                self._add_text(parent, node.chars)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self.add(parent, node.nodelist)
            elif isinstance(node, latexwalker.LatexMathNode):
                self._add_formula(parent, node)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._add_environment(parent, node)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._add_macro(parent, node)
            elif isinstance(node, latexwalker.LatexSpecialsNode):
                self._add_text(parent, self._printer.nodelist_to_text([node]))
            elif isinstance(node, latexwalker.LatexCommentNode) and node.comment_post_space != "\n":
                # A comment takes its own line end with it, but not an empty line that follows.
                self._add_text(parent, "\n\n" if node.comment_post_space.count("\n") > 1 else "")

    def _element(self, parent: Element, role: Role) -> Element:
        element = etree.SubElement(parent, "node")
        self.roles[element] = role
        return element

    def _add_text(self, parent: Element, text: str) -> None:
        text = text.replace("\xa0", " ").replace(GLUE, "")
        for index, piece in enumerate(PARAGRAPH_END.split(text)):
            if index:
                self._element(parent, Role(starts=True))
            self._element(parent, Role(text=WHITE_SPACE.sub(LOOSE, piece)))

    def _add_formula(self, parent: Element, node: LatexNode) -> None:
        """Adds a formula as an aside, because a sentence runs on through it."""
        self._add_text(parent, NO_WORDS)
        source = " ".join(node.latex_verbatim().split())
        self._element(parent, Role(reason="formula", text=source))

    def _add_environment(self, parent: Element, node: latexwalker.LatexEnvironmentNode) -> None:
        reason = REASONS.get(node.environmentname.rstrip("*"))
        if reason == "formula":
            self._add_formula(parent, node)
            return
        nodes = node.nodelist or []
        # An environment that the parser does not know, such as a theorem, may open with a title.
        if nodes and isinstance(nodes[0], latexwalker.LatexCharsNode):
            nodes[0].chars = re.sub(r"\A\[[^\]]*\]", "", nodes[0].chars)
        self.add(self._element(parent, block(reason)), nodes)

    def _add_macro(self, parent: Element, node: latexwalker.LatexMacroNode) -> None:
        name = node.macroname
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        if name in SILENT:
            self.inputs += name in ("input", "include")
            self._add_text(parent, NO_WORDS)
        elif name in MARKED_MACROS:
            _, role = MARKED_MACROS[name]
            self.add(self._element(parent, role), arguments[-1:])
        elif name == "enquote":
            self._add_text(parent, "“")
            self.add(parent, arguments[-1:])
            self._add_text(parent, "”")
        elif name in ("item", "par", "bibitem"):
            self._element(parent, Role(starts=True))
        elif name in ("\\", "newline"):
            self._element(parent, LINE_BREAK)
        elif name in WRAPPERS or (arguments and len(name) > 1):
            self.add(parent, arguments[-1:])
        elif name in ("TeX", "LaTeX", "BibTeX"):
            self._add_text(parent, name)
        else:  # a letter, an accent or a symbol
            self._add_text(parent, self._printer.nodelist_to_text([node]))
        if "\n\n" in node.macro_post_space:
            self._element(parent, Role(starts=True))
