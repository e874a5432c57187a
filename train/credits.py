"""Whom to credit for each corpus, and on what terms it may be used."""

PAN = (
    "Reddit comments, compiled for PAN {} by Zangerle, Mayerl, Potthast and Stein (Zenodo {}); "
    "for research use"
)
RESEARCH = "; for non-commercial research"
BISCOPE = f"BiScope (Guo and others 2024; CC BY-SA){RESEARCH}"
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
    "fanfiction": f"the PAN 2018 and 2019 attribution tasks (Kestemont and others){RESEARCH}",
    "debate": f"posts from Reddit's ChangeMyView{RESEARCH}",
    "tales": f"the SCP Foundation wiki (CC BY-SA){RESEARCH}",
    "biscope_essay": BISCOPE,
    "biscope_fiction": BISCOPE,
    "biscope_short": BISCOPE,
    "argugpt": f"ArguGPT (Liu and others 2023){RESEARCH}",
    "continuations": f"EvoBench, Glimpse, AdaDetectGPT and ImBD{RESEARCH}",
    "detectrl": f"DetectRL (Wu and others 2024){RESEARCH}",
    "eqbench": f"EQ-Bench (Paech){RESEARCH}",
    "slop2025": f"EQ-Bench (Paech){RESEARCH}",
    "hart_humanized": f"HART (Bao and others 2025){RESEARCH}",
    "mixset": f"MixSet (Zhang and others 2024){RESEARCH}",
    "outfox": f"OUTFOX (Koike and others 2024){RESEARCH}",
    "polished": f"APT-Eval, ImBD, L2D and Learning2Rewrite{RESEARCH}",
    "reddit2013_human": f"Reddit posts, from umbrae/reddit-top-2.5-million{RESEARCH}",
    "school_essays": f"Kaggle's Feedback Prize, LLM-Detect and ASAP essays{RESEARCH}",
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
