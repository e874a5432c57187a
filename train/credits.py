"""Whom to credit for each corpus, and on what terms it may be used."""

PAN = (
    "Reddit comments, compiled for PAN {} by Zangerle, Mayerl, Potthast and Stein (Zenodo {}); "
    "for research use"
)
RESEARCH = "; for non-commercial research"
OWN_DATA = "supplied by whoever trained this model; its terms apply"
CREDITS = {
    "pan25": PAN.format(2025, 14891299),
    "pan24": PAN.format(2024, 10677876),
    "pan23": PAN.format(2023, 7729178),
    "blog": f"the Blog Authorship Corpus (Schler, Koppel, Argamon and Pennebaker 2006){RESEARCH}",
    "fiction": "Project Gutenberg, LitBank, ELTeC (CC BY 4.0) and 100 English Novels",
    "ling582": (
        "the LING 582 class competition, University of Arizona, from Project Gutenberg; "
        "for research use"
    ),
    "abstracts": f"the ACL Anthology{RESEARCH}",
    "answers": f"Stack Exchange (CC BY-SA){RESEARCH}",
    "email": f"Enron mail, from AESLC (Zhang and Tetreault 2019){RESEARCH}",
    "essays": f"the Uppsala Student English Corpus (Axelsson and Berglund){RESEARCH}",
    "fanfiction": f"the PAN 2019 attribution task (Kestemont and others){RESEARCH}",
    "forum": f"20 Newsgroups (Lang){RESEARCH}",
    "learners": f"ELLIPSE (Crossley and others; CC BY-NC-SA 4.0){RESEARCH}",
    "news": f"Baly, Da San Martino, Glass and Nakov 2020{RESEARCH}",
    "papers": f"MICUSP (the Regents of the University of Michigan){RESEARCH}",
    "reviews": f"TripAdvisor reviews (Wang, Lu and Zhai 2010){RESEARCH}",
    "technical": f"Python's PEPs, the Rust blog and the Programming Historian{RESEARCH}",
}


def credit(corpus: str) -> str:
    """Returns a corpus's credit and terms. One that is not known here is the user's own."""
    return CREDITS.get(corpus, OWN_DATA)
