import json
from pathlib import Path

import pytest

from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import RatedReview
from plaudit.corpora.rated_reviews import read_rated
from plaudit.errors import DataError
from plaudit.tables.rows import ReadOptions

FIXTURES = Path(__file__).parents[1] / "fixtures"
CORPORA = Path(__file__).parents[3] / "shared/data/aspects"


def opinions(review):
    return [(aspect.term and (aspect.term.start, aspect.term.end), aspect.sentiment) for aspect in review.aspects]


def test_rated_rows_are_kept_or_counted(save):
    content = "text,title,stars\nA,Five Stars,4\nB,,4.0\nC,,4 stars\n,,5\nD,,\nE,,4,4\nF,,great\n"
    corpus = read_rated([save("a.csv", content)])
    assert corpus.examples == [RatedReview("A", 4, "Five Stars"), RatedReview("B", 4), RatedReview("C", 4)]
    assert corpus.dropped == {"no text": 1, "no rating": 1, "malformed row": 1, "rating is not a number": 1}


def test_labels_may_be_names(save):
    path = save("a.csv", "text,label\nA,low\nB,High\nC,high\n")
    assert [review.label for review in read_rated([path]).examples] == ["low", "High", "High"]
    assert [review.label for review in read_rated([path], labels=["low", "high"]).examples] == ["low", "high", "high"]
    with pytest.raises(DataError, match=r"a.csv, row 1: rating 'High' is not one of low, mid\. Correct"):
        read_rated([path], labels=["low", "mid"])


def test_no_rating_column_lists_the_columns(save):
    with pytest.raises(DataError, match=r"'text', 'grade2'.*--rating-column"):
        read_rated([save("a.csv", "text,grade2\nA,1\n")])


@pytest.mark.parametrize("name", ["results-1.jsonl", "results-1.parquet"])
def test_saved_results_are_training_data(name):
    assert [review.label for review in read_rated([FIXTURES / name]).examples] == [2]
    assert read_rated([FIXTURES / name], ReadOptions(rating_column="stars")).examples[0].label == 1
    corpus = read_aspects([FIXTURES / name])
    assert opinions(corpus.examples[0]) == [((4, 7), "negative")]
    assert corpus.examples[0].aspects[0].probabilities["negative"] == 0.8
    assert corpus.dropped == {"no text": 2}


def test_corrected_lists_of_aspects(save):
    guess = {"negative": 0.8, "neutral": 0.1, "positive": 0.1}
    records = [
        {
            "text": "Nice lid",
            "aspects": [{"term": "lid", "phrase": {"text": "Nice"}, "sentiment": "positive", "probabilities": guess}],
        },
        {"text": "A box", "aspects": []},
        {"text": "A cup", "aspects": None},
        {"text": "A jar", "aspects": [{"term": {"text": "lid", "start": 2, "end": 5}, "sentiment": "neutral"}]},
    ]
    corpus = read_aspects([save("a.jsonl", "\n".join(map(json.dumps, records)))])
    assert [opinions(review) for review in corpus.examples] == [[((5, 8), "positive")], [], []]
    assert corpus.examples[0].aspects[0].probabilities == {}
    assert [review.marks_terms for review in corpus.examples] == [True, True, False]
    assert corpus.dropped == {"aspects not marked": 1, "term or phrase is not in the text": 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.csv", "text,term,sentiment\n{0},price,Negative\nOther,,\n{0},rice,positive\n"),
        ("offsets.csv", "sentence;from;to;polarity\n{0};4;9;-1\n{0};16.0;20;1\n"),
        ("a.xml.seg", "Bad $T$, good rice\r\nprice\r\n-1\r\n\r\nBad price, good $T$\r\nrice\r\n1\r\n"),
        (
            "2014.xml",
            "<sentences><sentence><text>Bad price, good rice</text>"
            '<aspectTerm term="price" polarity="negative" from="4" to="9"/>'
            '<aspectTerm term="rice" polarity="positive" from="16" to="20"/></sentence></sentences>',
        ),
    ],
)
def test_an_opinion_a_row_becomes_one_review(save, name, content):
    text = "Bad price, good rice"
    review = read_aspects([save(name, content.format(f'"{text}"'))]).examples[0]
    assert (review.text, opinions(review)) == (text, [((4, 9), "negative"), ((16, 20), "positive")])
    assert (review.marks_terms, review.marks_phrases) == (True, False)


def test_semeval_2016(save):
    tags = [("food", 4, 8, "positive")] * 2 + [("NULL", 0, 0, "negative"), ("The", 0, 3, "conflict")]
    body = "".join('<Opinion target="{}" from="{}" to="{}" polarity="{}"/>'.format(*tag) for tag in tags)
    corpus = read_aspects([save("a.xml", f"<Reviews><sentence><text>The food</text>{body}</sentence></Reviews>")])
    assert opinions(corpus.examples[0]) == [((4, 8), "positive"), (None, "negative")]
    assert corpus.dropped == {"conflict": 1}


def test_arts_entries_stay_apart_and_their_offsets_are_repaired(save):
    entries = {
        key: {
            "sentence": "The delivery is slow",
            "term": term,
            "polarity": "negative",
            "id": "7",
            "from": start,
            "to": end,
        }
        for key, term, start, end in [
            ("7", "delivery", 4, 12),
            ("7_adv1", "delivery", 0, 3),
            ("7_adv2", "delivary", 4, 12),
        ]
    }
    reviews = read_aspects([save("a.json", json.dumps(entries, indent=4, sort_keys=True))]).examples
    assert [(review.group, review.marks_terms, opinions(review)) for review in reviews] == [
        ("7", False, [((4, 12), "negative")])
    ] * 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text,stars\nGood,5\n", "marks no opinions"),
        ("a.csv", "text,term,label\nGood lid,lid,2\n", "sentiment 2"),
        ("a.xml", "<sentences><sentence>", "not well-formed"),
        ("a.seg", "A $T$\nlid\n1\nA $T$\n1\n", "line 4"),
    ],
)
def test_unusable_aspect_files_are_refused(save, name, content, cause):
    with pytest.raises(DataError, match=cause):
        read_aspects([save(name, content)])


@pytest.mark.skipif(not CORPORA.is_dir(), reason="the shared corpora are not here")
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("semeval14/Laptops_Train.xml", 2328),
        ("semeval14/Laptops_Test.xml", 638),
        ("semeval14/Restaurants_Train.xml", 3608),
        ("semeval14/Restaurants_Test.xml", 1120),
        ("arts/laptop_test_enriched.json", 1877),
        ("arts/rest_test_enriched.json", 3530),
    ],
)
def test_published_counts(name, count):
    assert sum(len(review.aspects) for review in read_aspects([CORPORA / name]).examples) == count
