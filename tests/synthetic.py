"""Generated writers with marked habits, and a tiny backbone, so that pipelines run in seconds."""

import itertools
import json
import random
import re

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

SMALL_WORDS = re.findall(
    r"\w+", "the a of and but so then very quite just we they it was is not with for upon while"
)
SUBJECTS = {
    "easy": ["garden", "spade", "tulip", "hedge", "compost", "seed", "lawn", "bloom"],
    "medium": ["ballot", "senate", "budget", "mayor", "treaty", "debate", "tax", "vote"],
    "hard": ["engine", "piston", "valve", "torque", "gasket", "clutch", "fuel", "gear"],
    "kitchen": ["flour", "oven", "whisk", "butter", "ladle", "broth", "crust", "spoon"],
    "voyage": ["anchor", "harbour", "mast", "tide", "cabin", "chart", "rope", "deck"],
}
MACHINE_WORDS = ["moreover", "notably", "crucial", "overall", "that", "this", "which"]
LEVELS, GENRES = list(SUBJECTS)[:3], list(SUBJECTS)[3:]


def sentence(writer, rng, subject="easy"):
    habits = random.Random(f"writer {writer}")
    words = rng.choices(habits.sample(SMALL_WORDS, 4), k=6) + rng.choices(SUBJECTS[subject], k=3)
    rng.shuffle(words)
    text = habits.choice([" ", ", ", " - "]).join([" ".join(words[:4]), " ".join(words[4:])])
    return habits.choice([str.capitalize, str.lower, str.upper])(text) + habits.choice(
        [".", "!", "...", "?"]
    )


def passage(writer, rng, sentences=8, subject="kitchen"):
    return " ".join(sentence(writer, rng, subject) for _ in range(sentences))


def long_sentence(writer, rng, subject="kitchen"):
    """Returns one sentence of over 100 characters, as PAN 2026 has."""
    clauses = [sentence(writer, rng, subject) for _ in range(3)]
    return "; ".join([*(clause.rstrip(".!?") for clause in clauses[:-1]), clauses[-1]])


def write_storytellers(folder, writers=36):
    """Writes writers of long sentences in a genre of stories, and a few in another genre."""
    rng = random.Random(0)
    folder.mkdir(exist_ok=True)
    for genre, count, subjects in (("fiction", writers, GENRES), ("news", 8, ["medium"])):
        rows = []
        for writer in range(count):
            for _ in range(5):
                subject = rng.choice(subjects)
                sentences = [long_sentence(writer, rng, subject) for _ in range(10)]
                rows.append({"author": f"w{writer}", "text": "\n\n".join(sentences)})
        (folder / f"{genre}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def write_download(root, train=60, validation=15):
    rng = random.Random(0)
    for level in LEVELS:
        for split, count in (("train", train), ("validation", validation)):
            folder = root / level / split
            folder.mkdir(parents=True)
            for number in range(1, count + 1):
                writers = [
                    writer for writer in rng.sample(range(500), 3) for _ in range(rng.randint(1, 4))
                ]
                changes = [int(a != b) for a, b in itertools.pairwise(writers)]
                (folder / f"problem-{number}.txt").write_text(
                    "\n".join(sentence(w, rng, level) for w in writers)
                )
                (folder / f"truth-problem-{number}.json").write_text(
                    json.dumps({"authors": 3, "changes": changes})
                )
    return root


def write_backbone(folder):
    rng = random.Random(0)
    bpe = ByteLevelBPETokenizer()
    texts = [sentence(writer, rng, subject) for writer in range(100) for subject in SUBJECTS]
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    bpe.train_from_iterator(texts, vocab_size=1000, special_tokens=special, show_progress=False)
    model = json.loads(bpe.to_str())["model"]
    RobertaTokenizer(
        vocab=model["vocab"], merges=[tuple(m) for m in model["merges"]]
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = RobertaConfig(
        vocab_size=1000,
        hidden_size=32,
        num_hidden_layers=4,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        type_vocab_size=1,
        initializer_range=0.1,
    )
    backbone = RobertaForMaskedLM(config)
    for words in SUBJECTS.values():  # as in a trained model, a subject's words lie together
        ids = {
            i for word in words for form in (word, word.upper()) for i in bpe.encode(f" {form}").ids
        }
        backbone.roberta.embeddings.word_embeddings.weight.data[list(ids)] += 0.4 * torch.randn(32)
    backbone.save_pretrained(folder)
    return folder


def write_writers(folder, writers=80):
    rng = random.Random(0)
    folder.mkdir(exist_ok=True)
    rows = [
        {"author": f"w{writer}", "text": passage(writer, rng, 14, rng.choice(GENRES))}
        for writer in range(writers)
        for _ in range(5)
    ]
    (folder / "generated.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def machine_passage(rng, sentences=30, subject="kitchen"):
    """Returns a text with habits that none of the generated people have."""
    written = []
    for _ in range(sentences):
        words = rng.choices(MACHINE_WORDS, k=3) + rng.choices(SMALL_WORDS, k=3)
        words += rng.choices(SUBJECTS[subject], k=3)
        rng.shuffle(words)
        written.append(" ".join(words).capitalize() + ".")
    return " ".join(written)


def write_labelled(folder, texts=16):
    """Writes three sources of texts by people and by a machine."""
    rng = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    for source in ("biscope_fiction", "essays_a", "essays_b"):
        rows = []
        for _ in range(texts):
            subject = rng.choice(GENRES)
            human = passage(rng.randrange(500), rng, rng.randint(20, 60), subject)
            rows.append({"text": human, "label": "human"})
            rows.append({"text": machine_passage(rng, rng.randint(20, 60), subject), "label": 1})
        (folder / f"{source}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def labelled_pairs(count, seed=0):
    """Returns (first, second, same) by writers outside `write_writers`. A quarter are the same."""
    rng = random.Random(seed)
    writers = [(1000 + i, 1000 + i if i % 4 == 0 else 5000 + i) for i in range(count)]
    return [(passage(a, rng, 6), passage(b, rng, 6), a == b) for a, b in writers]


def mixed_text(seed=0):
    """Two paragraphs by one writer, two by another, and two more by the first."""
    rng = random.Random(seed)
    return "\n\n".join(passage(writer, rng, 5) for writer in (901, 901, 902, 902, 901, 901))


def write_corpus(path, count):
    path.write_text(
        "".join(json.dumps({"id": i, "text": mixed_text(i)}) + "\n" for i in range(count))
    )
    return path


def write_csv(path, pairs):
    rows = "".join(f'{i},"{a} [SNIPPET] {b}",{int(same)}\n' for i, (a, b, same) in enumerate(pairs))
    path.write_text("ID,TEXT,LABEL\n" + rows)
    return path
