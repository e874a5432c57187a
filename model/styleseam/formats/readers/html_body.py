"""Finds a web page's own prose among its menus and its readers' replies.

Pages leave tags open and label their wrappers loosely, so an element's claim is weighed against
how much of the page's prose it holds.
"""

from collections import defaultdict

from styleseam.formats.readers.flow import Element
from styleseam.formats.readers.html_marks import FURNITURE, is_plainly_replies, names_replies

Reasons = dict[Element, str]

SHORTEST_RUN = 40  # characters; shorter runs of text are mostly labels and dates
SHORT_RUN_WEIGHT = 0.1
LEAST_PROSE = 80  # characters, which make a post
WRAPPER_RATIO = 3  # a wrapper holds this many times the prose outside it, or the title
MAIN_RATIO = 4  # a <main> with less than its share of the prose is in the wrong place
# Loose labels and open tags give these reasons to a page's prose.
DOUBTFUL = (FURNITURE, "hidden text", "heading", "caption", "contents")
# These are believed unless the page has no other prose.
LIKELY = ("quotation", "note", "references", "front matter")


def settle(root: Element, reasons: Reasons) -> None:
    """Changes `reasons` so that the page keeps its prose, and loses its replies and menus."""
    weights = _weights(root)
    _mark_replies(root, reasons, weights)
    _free_wrapper(root, reasons, weights)
    _mark_outside_main(root, reasons, weights)


def _weights(root: Element) -> dict[Element, float]:
    """Measures the prose that stands directly in each element. Links count for little."""
    weights = {}
    for element in root.iter():
        weight = 0.0
        for run in (element.text, *(child.tail for child in element)):
            length = len(" ".join(run.split())) if run else 0
            is_prose = length >= SHORTEST_RUN and element.get("href") is None
            weight += length if is_prose else length * SHORT_RUN_WEIGHT
        weights[element] = weight
    return weights


def _owners(root: Element, marked: Reasons) -> dict[Element, Element]:
    """Maps each element to the nearest marked one that holds it or is it, or else to the root."""
    owners = {root: root}
    for element in root.iterdescendants():
        owners[element] = element if element in marked else owners[element.getparent()]
    return owners


def _owned_weights(
    owners: dict[Element, Element], weights: dict[Element, float]
) -> dict[Element, float]:
    owned: dict[Element, float] = defaultdict(float)
    for element, owner in owners.items():
        owned[owner] += weights[element]
    return owned


def _mark_replies(root: Element, reasons: Reasons, weights: dict[Element, float]) -> None:
    """Marks readers' replies. They follow a post, and never hold the page's title or main part."""
    named = {element: "comment" for element in root.iterdescendants() if names_replies(element)}
    if not named:
        return
    for landmark in (
        root.find(".//h1"),
        *_mains(root)[:1],
        root.find(".//*[@itemprop='articleBody']"),
    ):
        if landmark is not None:
            for holder in (landmark, *landmark.iterancestors()):
                named.pop(holder, None)

    owners = _owners(root, reasons | named)
    owned = _owned_weights(owners, weights)
    title = root.find(".//h1")
    post = 0.0  # the prose between the title and the element
    rival = 0.0  # the most prose so far in one element whose mark may be wrong
    thread: set[Element] = set()
    for element in root.iter():
        if element is title:
            post = 0.0
        if element.getparent() in thread or element.get("id") == "comments":
            thread.add(element)
        if element not in named:
            if owners[element] is root:
                post += weights[element]
            if reasons.get(element) in DOUBTFUL:
                rival = max(rival, owned[element])
        elif (
            element in thread
            or owned[element] < max(LEAST_PROSE, rival)
            or _replies_to(post, element, owned)
        ):
            reasons[element] = "comment"
            if post >= LEAST_PROSE:
                thread.add(element)
        else:  # there is nothing to reply to, so this is the post
            post += owned[element]
            for holder in element.iterancestors():
                if holder in named:
                    reasons.pop(holder, None)


def _replies_to(post: float, element: Element, owned: dict[Element, float]) -> bool:
    """Tells whether the prose before an element is a post, or only a notice above a wrapper."""
    if post < LEAST_PROSE:
        return False
    return is_plainly_replies(element) or owned[element] < WRAPPER_RATIO * post


def _free_wrapper(root: Element, reasons: Reasons, weights: dict[Element, float]) -> None:
    """Clears the marks of the elements that only wrap the page's prose."""
    owned = _owned_weights(_owners(root, reasons), weights)
    outside = owned[root]
    doubted = DOUBTFUL + LIKELY if outside < SHORTEST_RUN / 2 else DOUBTFUL

    title = root.find(".//h1")
    around_title = set() if title is None else set(title.iterancestors())

    barred = set()
    candidates = []
    for element in root.iterdescendants():
        reason = reasons.get(element)
        if element.getparent() in barred or (reason and reason not in doubted):
            barred.add(element)
        elif reason:
            ratio = 1 if element in around_title else WRAPPER_RATIO
            if owned[element] >= max(LEAST_PROSE, ratio * outside):
                candidates.append(element)
    if candidates:
        wrapper = max(candidates, key=owned.__getitem__)
        for element in (wrapper, *wrapper.iterancestors()):
            reasons.pop(element, None)


def _mains(root: Element) -> list[Element]:
    return [
        element for element in root.iter() if element.tag == "main" or element.get("role") == "main"
    ]


def _mark_outside_main(root: Element, reasons: Reasons, weights: dict[Element, float]) -> None:
    """Marks all that lies beside the page's one main part, if that part holds its prose."""
    mains = _mains(root)
    if len(mains) != 1:
        return
    (main,) = mains
    holders = list(main.iterancestors())
    path = {main, *holders}
    inner = {element: reason for element, reason in reasons.items() if element not in path}
    inner[main] = "main"
    owned = _owned_weights(_owners(root, inner), weights)
    if not owned[main] or owned[root] > MAIN_RATIO * owned[main]:
        return
    for holder in holders:
        for child in holder:
            if child not in path:
                reasons.setdefault(child, FURNITURE)
    for element in path:
        reasons.pop(element, None)
