"""Which function answers each form."""

from collections.abc import Callable

from styleseam.app import forms
from styleseam.app.orders import Order
from styleseam.app.work import authorship, stylometry
from styleseam.app.work.answer import Answer
from styleseam.classroom.progress import OnProgress
from styleseam.model.loader import Model

ANSWERS: dict[str, Callable[[Order, Model, OnProgress], Answer]] = {
    forms.DOCUMENT.key: authorship.check_document,
    forms.CLASS.key: authorship.check_class,
    forms.PAIR.key: authorship.check_pair,
    forms.AUTHORS.key: authorship.attribute,
    forms.MAP.key: stylometry.draw_map,
    forms.ROLLING.key: stylometry.follow,
    forms.CONTRAST.key: stylometry.contrast_sets,
    forms.IMPOSTERS.key: stylometry.ask_imposters,
}
