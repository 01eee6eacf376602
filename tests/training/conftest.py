import csv
import json
import random
from pathlib import Path

import pytest

THINGS = ["lid", "handle", "battery", "screen", "speaker", "zip", "hinge", "charging port"]
WORDS = {
    "negative": ["awful", "useless", "very flimsy"],
    "neutral": ["okay", "average", "plain"],
    "positive": ["wonderful", "great", "very sturdy"],
}
OPENINGS = ["", "I opened the box on Monday. ", "It came after 3 days. ", "We use it a lot. ", "This was a gift. "]
SAYINGS = {"problem": "the {} broke", "safety": "the {} caught fire", "request": "please add a {}"}
SMALL = {"embedding_width": 12, "width": 16, "learning_rate": 0.03, "batch_size": 16, "dropout": 0.05}


class MadeUp:
    """Writes made-up reviews that a network of a few thousand weights can learn."""

    rating_settings = SMALL | {"attention_width": 6, "title_width": 10, "description_words": 3}
    aspect_settings = SMALL | {"head_width": 14, "filters": 10, "polarity_dropout": 0}

    def rated(self, count=60, labels=(1, 3, 5), seed=0):
        """Rows of text, rating and title. Labels run from negative to positive."""
        generator = random.Random(seed)
        rows = []
        for number in range(count):
            place = number % len(labels)
            word = generator.choice(list(WORDS.values())[round(2 * place / (len(labels) - 1))])
            thing = generator.choice(THINGS)
            text = f"{generator.choice(OPENINGS)}The {thing} is {word}."
            rows.append({"text": text, "rating": labels[place], "title": f"{word} {thing}".capitalize()})
        return rows

    def marked(self, count=60, seed=0):
        """Rows with two opinions each, as `plaudit analyze` writes them."""
        generator = random.Random(seed)
        rows = []
        for _ in range(count):
            text, aspects = generator.choice(OPENINGS), []
            for lead, thing in zip(["The ", ", and the "], generator.sample(THINGS, 2), strict=True):
                sentiment = generator.choice(list(WORDS))
                aspect = {"sentiment": sentiment}
                for part, before, words in [
                    ("term", lead, thing),
                    ("phrase", " is ", generator.choice(WORDS[sentiment])),
                ]:
                    text += before + words
                    aspect[part] = {"text": words, "start": len(text) - len(words), "end": len(text)}
                aspects.append(aspect)
            rows.append({"text": text + ".", "aspects": aspects})
        return rows

    def reported(self, count=60, seed=0):
        """Rows with praise and up to two statements, as `plaudit analyze` writes them."""
        generator = random.Random(seed)
        rows = []
        for number in range(count):
            text, statements = f"{generator.choice(OPENINGS)}The {generator.choice(THINGS)} is great", []
            for kind in generator.sample(list(SAYINGS), number % 3):
                words = SAYINGS[kind].format(generator.choice(THINGS))
                text += f", and {words}"
                statements.append({"kind": kind, "text": words, "start": len(text) - len(words), "end": len(text)})
            rows.append({"text": text + ".", "statements": statements})
        return rows

    def write(self, name, rows):
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            if name.endswith(".jsonl"):
                file.writelines(json.dumps(row) + "\n" for row in rows)
            else:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(rows)
        return name

    def flags(self, kind, **changes):
        settings = {"rating": self.rating_settings, "aspects": self.aspect_settings}.get(kind, SMALL) | changes
        return ["--device", "cpu", *(f"--set={name}={value}" for name, value in settings.items())]


@pytest.fixture(scope="session")
def made_up():
    return MadeUp()


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    """A random BERT that reads 28 pieces at a time, and spells most words letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 12}
    folder = tmp_path_factory.mktemp("bert")
    letters = "abcdefghijklmnopqrstuvwxyz0123456789.,"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "is", *letters, *(f"##{c}" for c in letters)]
    BertTokenizer(vocab={piece: row for row, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(vocab_size=len(pieces), max_position_embeddings=32, initializer_range=0.5, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def train(cli, made_up):
    """Run `plaudit train` at a tiny size, and expect it to succeed."""

    def run(kind, *arguments, output="model", **settings):
        has_start = {"--init", "--encoder", "--vectors"} & set(map(str, arguments))
        start = [] if has_start else ["--vectors", "word2vec"]
        finished = cli(
            "train", kind, *arguments, "-o", output, *start, *made_up.flags(kind, **{"epochs": 1} | settings)
        )
        assert finished.status == 0, finished.err
        return finished

    return run
