import numpy as np

from plaudit.text.targets import CONTEXT, PHRASE, TERM, candidate_pairs, sentence_numbers, windows

# Two texts: one of 3 tokens, and one of 9 whose sentences start at 0, 2 and 7.
IS_TOKEN = np.arange(9) < np.array([[3], [9]])
SENTENCES = sentence_numbers([[0], [0, 2, 7]], IS_TOKEN)


def window_of(target, reach=20, context_sentences=0):
    cut = windows(np.array([target]), SENTENCES, IS_TOKEN, reach=reach, context_sentences=context_sentences)
    return {name: array[0].tolist() for name, array in cut.items()}


def test_a_window_is_the_targets_sentence_with_distances_from_its_edges():
    cut = window_of([1, 3, 5, 0, 0])
    assert cut["window"] == [9 + 2, 9 + 3, 9 + 4, 9 + 5, 9 + 6]
    assert cut["role"] == [CONTEXT, TERM, TERM, CONTEXT, CONTEXT]
    assert cut["distance"] == [1, 0, 0, 1, 2]


def test_distance_is_to_the_nearer_of_term_and_phrase():
    cut = window_of([1, 2, 3, 6, 7])
    assert cut["role"] == [TERM, CONTEXT, CONTEXT, CONTEXT, PHRASE]
    assert cut["distance"] == [0, 1, 2, 1, 0]


def test_a_window_stops_at_its_reach_and_never_enters_another_text():
    assert window_of([1, 4, 5, 0, 0], reach=1)["window"] == [12, 13, 14]
    assert window_of([0, 2, 3, 0, 0], context_sentences=2)["window"] == [0, 1, 2]
    assert window_of([1, 0, 1, 0, 0], context_sentences=1)["window"] == list(range(9, 16))


def test_a_phrase_is_paired_only_with_terms_of_its_own_text():
    terms, phrases = np.array([[0, 0, 1], [1, 0, 2], [1, 7, 8]]), np.array([[1, 3, 5]])
    term, phrase, pairs = candidate_pairs(terms, phrases, SENTENCES)
    assert (term.tolist(), phrase.tolist()) == ([1, 2], [0, 0])
    assert pairs["term_ends"].tolist() == [[9, 10], [16, 16]]
