"""The forms that ask who wrote an English text."""

from styleseam.app.forms.parts import Example, Field, Form, Holds, Setting

FAST = Setting(
    "fast",
    "Use the fast check",
    "It goes by style alone, and finds less. The full check downloads a language model of 500 MB "
    "the first time.",
)
QUESTIONED_TEXT = Field(
    "text",
    Holds.TEXT,
    "The text in question",
    "Word, PDF, plain text and most other kinds are read.",
    missing="Choose a file, or paste its text.",
)

DOCUMENT = Form(
    "document",
    "Check one document",
    "Is it all by one writer? Did a chatbot write it? Is it like their earlier work?",
    "Check the document",
    fields=(
        Field(
            "text",
            Holds.TEXT,
            "The document",
            "Word, PDF, plain text and most other kinds are read. Take out any cover sheet or set "
            "question first, or it may be marked as another writer's.",
            missing="Choose a file, or paste its text.",
        ),
        Field(
            "earlier",
            Holds.WRITER,
            "The writer's earlier work",
            "Texts that you know this writer wrote. The more there are, the surer the answer.",
        ),
    ),
    settings=(FAST,),
    examples=(
        Example(
            "an essay with a borrowed passage",
            {"text": ("Essay 3/Cy Example.txt",), "earlier": ("Earlier essays/Cy Example",)},
        ),
        Example("a chatbot's essay", {"text": ("Essay 3/Di Example.txt",)}),
    ),
)
CLASS = Form(
    "class",
    "Check a class",
    "Which of these essays deserve a closer look?",
    "Next: see who is matched to what",
    fields=(
        Field(
            "submissions",
            Holds.CLASS,
            "This assignment",
            "The .zip as you downloaded it from Canvas, Moodle, Blackboard, Turnitin or Google "
            "Classroom, or a folder of the essays.",
            missing="Choose the class's .zip, its folder, or the essays themselves.",
        ),
        Field(
            "earlier",
            Holds.CLASS,
            "Earlier assignments",
            "A .zip or a folder for each. Every essay is then compared with its pupil's own work.",
        ),
    ),
    settings=(FAST,),
    examples=(
        Example("a class of four", {"submissions": ("Essay 3",), "earlier": ("Earlier essays",)}),
    ),
)
PAIR = Form(
    "pair",
    "Are two texts by one writer?",
    "Weigh a text against another whose writer you know.",
    "Compare the texts",
    fields=(
        Field(
            "known",
            Holds.WRITER,
            "The first text",
            "The one whose writer you know. If you have more by that writer, add them too.",
            missing="Choose a file, or paste its text.",
        ),
        Field(
            "text",
            Holds.TEXT,
            "The second text",
            "The one in question.",
            missing="Choose a file, or paste its text.",
        ),
        Field(
            "reference",
            Holds.CORPUS,
            "Other writers of the same kind",
            "Ten or more, with a folder for each. This reference makes the answer surer.",
        ),
    ),
    examples=(
        Example(
            "essays by two pupils",
            {"known": ("Earlier essays/Bo Example",), "text": ("Essay 3/Ann Example.txt",)},
        ),
        Example(
            "by one, where the answer stays open",
            {"known": ("Earlier essays/Ann Example",), "text": ("Essay 3/Ann Example.txt",)},
        ),
    ),
)
AUTHORS = Form(
    "authors",
    "Which of these authors wrote it?",
    "Rank the people whose writing you have. It may be by none of them.",
    "Next: name the authors",
    fields=(
        QUESTIONED_TEXT,
        Field(
            "known",
            Holds.CORPUS,
            "Texts by the possible authors",
            "Two authors or more. On the next page you say who wrote each text. A folder for each "
            "author saves you the typing.",
            missing="Choose texts by two authors or more.",
        ),
    ),
    examples=(
        Example(
            "four possible authors",
            {"text": ("Essay 3/Bo Example.txt",), "known": ("Earlier essays",)},
        ),
    ),
)
