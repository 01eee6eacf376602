import json
from pathlib import Path

import pytest

import plaudit
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import WEIGHTS, open_folder
from plaudit.training.weights import load_weights


def analyze(text, folder="model", **arguments):
    return analyzer_for([open_folder(Path(folder))]).analyze([text], **arguments)[0]


def manifest(folder="model"):
    return open_folder(Path(folder)).manifest


def test_ones_own_file_gives_a_model_that_has_learned(cli, train, made_up):
    path = Path("my data/avis été.csv")
    path.parent.mkdir()
    rows = [f"{row['text']};{row['rating']}" for row in made_up.rated(60, labels=(1, 5))]
    path.write_text("\n".join(["Comment;Note", *rows, ";5"]), "utf-8-sig")
    finished = train("rating", path, "--seed", 3, epochs=20)
    assert [analyze(f"The lid is {word}.").rating.label for word in ("awful", "great")] == [1, 5]
    assert analyze("The lid is great.").skipped == dict.fromkeys(["title", "aspects", "statements"], "not_trained")
    assert "Dropped: 1 (no text)." in finished.err
    card = Path("model/README.md").read_text("utf-8")
    assert all(fact in card for fact in ("Trained on avis été.csv", "seed 3", "plaudit train rating", "| macro_f1 |"))
    assert sorted(entry.name for entry in Path().iterdir()) == ["model", "my data"]

    mistaken = cli("train", "rating", path, "-o", "model", "--text-column", "Review")
    assert mistaken.status == 2
    assert "'Comment', 'Note'" in mistaken.err


@pytest.mark.parametrize(
    ("labels", "flags"),
    [(["low", "mid", "high"], ["--labels", "low,mid,high"]), ([*range(1, 11)], []), ([1, 2, 5], [])],
)
def test_labels_keep_their_order_and_values(train, made_up, labels, flags):
    train("rating", made_up.write("reviews.csv", made_up.rated(40, labels)[::-1]), *flags, titles=False)
    rating = analyze("The lid is great.").rating
    assert list(rating.probabilities) == list(map(str, labels))
    assert labels[list(rating.probabilities).index(str(rating.label))] == rating.label
    if flags:
        assert rating.expected is None
        assert plaudit.evaluate(made_up.write("test.csv", made_up.rated(2, ["LOW", "High"])), "model").rows == 2
    else:
        assert rating.expected == pytest.approx(sum(int(k) * p for k, p in rating.probabilities.items()), abs=1e-4)


def test_a_complaint_weighs_against_names_in_order_and_fine_tuning_keeps_the_order(train, made_up):
    file = made_up.write("reviews.csv", made_up.rated(60, ["low", "high"]))
    train("rating", file, "--labels", "low,high", epochs=10, titles=False)
    down, up = (analyze(f"The lid is {word}.").highlights[0].weight for word in ("awful", "great"))
    assert down < 0 < up
    train("rating", file, "--init", "model", output="tuned", titles=False)
    train("rating", file, output="unordered", titles=False)
    assert (manifest("tuned").ordered_names, manifest("unordered").ordered_names) == (True, False)


def test_a_collapsed_model_is_warned_of(train, made_up):
    rows = [{"text": f"It came in box {number}.", "rating": 5 if number % 20 else 1} for number in range(100)]
    assert "no better than the majority label" in train("rating", made_up.write("reviews.csv", rows), epochs=3).err


@pytest.mark.parametrize("kind", ["rating", "aspects"])
def test_the_paper_presets_run_at_their_own_sizes(cli, made_up, kind):
    file = made_up.write("reviews.jsonl", made_up.rated(30) if kind == "rating" else made_up.marked(30))
    finished = cli("train", kind, file, "-o", "model", "--preset", "paper", "--epochs", 2, "--device", "cpu")
    assert "Trained for" in finished.err, finished.err
    result = analyze("The lid is awful.", terms=[["lid"]])
    if kind == "rating":
        assert (manifest().settings.width, manifest().settings.strategy) == (512, "tfidf-ile")
        assert result.rating and result.title
    else:
        assert manifest().settings.own_lstm
        assert result.aspects[0].term.text == "lid"


def test_every_format_of_marked_opinions_trains(train, made_up):
    def opinion(number):
        return f"The lid is awful, said buyer {number}."

    def xml(number, tag):
        return f'<sentence><text>{opinion(number)}</text>{tag} polarity="negative" from="4" to="7"/></sentence>'

    Path("2014.xml").write_text("<sentences>" + xml(0, '<aspectTerm term="lid"') + "</sentences>")
    Path("2016.xml").write_text("<Reviews><Review>" + xml(1, '<Opinion target="lid"') + "</Review></Reviews>")
    Path("lines.seg").write_text(opinion(2).replace("lid", "$T$") + "\nlid\n-1\n")
    made_up.write("terms.csv", [{"text": opinion(3), "term": "lid", "sentiment": "neutral"}])
    made_up.write("offsets.csv", [{"text": opinion(4), "start": 4, "end": 7, "sentiment": "positive"}])
    made_up.write("valid.jsonl", made_up.marked(4))
    finished = train(
        "aspects", "2014.xml", "2016.xml", "lines.seg", "terms.csv", "offsets.csv", "--valid", "valid.jsonl"
    )
    assert "Rows: 5 to train on, 4 to validate on." in finished.err
    assert "3 negative, 1 neutral, 1 positive; 5 with a term, 0 with a phrase" in finished.err
    assert manifest().phrase_threshold == 1  # it was shown no phrase, so it marks none


def test_what_analyze_writes_can_be_corrected_and_trained_on(cli, train, made_up, tiny_models):
    models = [flag for folder in tiny_models.values() for flag in ("--model", folder)]
    cli("analyze", made_up.write("reviews.csv", made_up.rated(12)), "-o", "results.jsonl", *models)
    results = list(map(json.loads, Path("results.jsonl").read_text().splitlines()))
    for result in results:
        for aspect in result["aspects"]:
            aspect["sentiment"] = "neutral"
    train("aspects", made_up.write("corrected.jsonl", results), "--init", tiny_models["aspects"], epochs=12)
    assert [(found.term.text, found.sentiment) for found in analyze("The lid is awful.").aspects] == [
        ("lid", "neutral")
    ]


def test_init_keeps_what_the_model_knew_and_learns_new_words(train, made_up, tiny_models):
    rows = [row | {"text": row["text"].replace("The", "Mein")} for row in made_up.rated(12, labels=(1, 5))]
    valid = made_up.write("valid.csv", made_up.rated(9, seed=1))
    file = made_up.write("reviews.csv", rows)
    train("rating", file, "--init", tiny_models["rating"], "--valid", valid, learning_rate=1e-3)
    assert manifest().labels == [1, 3, 5]
    assert [analyze(f"The lid is {word}.").rating.label for word in ("awful", "okay", "great")] == [1, 3, 5]
    assert "mein" in open_folder(Path("model")).indexer.vocabulary


def test_an_aspects_model_can_start_from_a_rating_models_reader(made_up, tiny_models):
    rows = [{"text": "The lid is awful.", "term": "lid", "sentiment": "negative"}]
    unmoved = {"epochs": 1, "learning_rate": 1e-9}
    plaudit.train_aspects(made_up.write("opinions.csv", rows), "model", init=tiny_models["rating"], settings=unmoved)
    before, after = (load_weights(Path(folder, WEIGHTS)) for folder in (tiny_models["rating"], "model"))
    encoder = [name for name in before if name.startswith("reader.encoder.")]
    assert encoder
    assert all(after[name].allclose(before[name], atol=1e-3) for name in encoder)
    assert manifest().phrase_threshold == 1


def test_the_bundled_model_can_be_taught_other_labels(made_up):
    file = made_up.write("reviews.csv", made_up.rated(60, labels=("bad", "good")))
    trained = plaudit.train_rating(file, "model", init="bundled", device="cpu")
    assert trained.validation.scores["accuracy"].value == 1
    unseen = ["It broke at once, a waste of money.", "Excellent, I love it."]
    assert [analyze(text).rating.label for text in unseen] == ["bad", "good"]


def test_a_beam_wider_than_the_vocabulary_is_narrowed(train, made_up):
    train("rating", made_up.write("reviews.csv", made_up.rated(12)), beam=300, title_vocabulary=8)
    assert analyze("The").title


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rating reviews.csv --labels 1,3", "row 2: rating 5 is not one of 1, 3"),
        ("rating reviews.csv --labels 1,2,3,5", "No training row has the label 2"),
        ("rating reviews.csv --labels 1,3,,5", "an empty label"),
        ("rating reviews.csv --valid reviews.csv", "also in the validation data"),
        ("rating reviews.csv --preset huge", "Choose one of: default, paper"),
        ("rating reviews.csv --set widht=4", "no setting 'widht'"),
        ("rating reviews.csv --set width=3", "multiple of 2"),
        ("rating reviews.csv --set width", "NAME=VALUE"),
        ("rating reviews.csv --device gpu", "Choose auto, cpu or cuda"),
        ("rating reviews.csv --seed -1", "from 0 to"),
        ("rating reviews.csv --vectors glove.txt", "glove.txt does not exist"),
        ("rating reviews.csv --encoder ./bert", "config.json is missing"),
        ("rating reviews.csv --init {aspects}", "--init needs one of kind rating"),
        ("rating reviews.csv --init {rating} --set width=32", "which --init must keep"),
        ("rating reviews.csv --init {rating} --preset paper", "leave out"),
        ("rating reviews.csv -o reviews.csv", "will not be replaced"),
        ("rating reviews.csv -o .", "will not be replaced"),
        ("rating reviews.csv -o reviews.csv/model", "Cannot write into"),
        ("rating fives.csv", "two labels or more"),
        ("aspects reviews.csv", "marks no opinions"),
        ("aspects opinions.jsonl --labels a,b", "is for rating models"),
        ("aspects opinions.jsonl --init {aspects} --epochs 1 --set learning_rate=1e30", "diverged"),
    ],
)
def test_a_mistake_gives_one_message_and_no_folder(cli, made_up, tiny_models, arguments, message):
    made_up.write("reviews.csv", made_up.rated(12))
    made_up.write("fives.csv", made_up.rated(12, labels=(5, 5)))
    made_up.write("opinions.jsonl", made_up.marked(6))
    finished = cli("train", "-o", "model", *(word.format(**tiny_models) for word in arguments.split()))
    assert finished.status == 2
    assert message in finished.err.splitlines()[-1]
    assert len(list(Path().iterdir())) == 3
