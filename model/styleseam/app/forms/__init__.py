"""What the app asks for each job. The pages are drawn from these descriptions."""

from styleseam.app.forms.authorship import AUTHORS, CLASS, DOCUMENT, PAIR
from styleseam.app.forms.stylometry import CONTRAST, IMPOSTERS, MAP, ROLLING

FIRST_PAGE = (DOCUMENT, CLASS, PAIR, AUTHORS, MAP)
CORPUS_PAGE = {
    "Map and trees": MAP,
    "Rolling Delta": ROLLING,
    "Contrast (Zeta)": CONTRAST,
    "Imposters": IMPOSTERS,
}
FORMS = {form.key: form for form in (*FIRST_PAGE, *CORPUS_PAGE.values())}
