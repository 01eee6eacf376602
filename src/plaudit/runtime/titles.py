"""Beam search for titles, over a whole batch at once."""

import re
from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter

import numpy as np

from plaudit.runtime.graphs import Graphs, softmax
from plaudit.runtime.grounding import Grounding, logits_of, opinion_words
from plaudit.settings import RatingSettings
from plaudit.text.indexing import Indexer, pad
from plaudit.text.pieces import Pieces
from plaudit.text.titles import copy_slots
from plaudit.text.tokens import Tokens, is_word
from plaudit.text.vocabulary import END, PAD, SPECIALS, START, Vocabulary

_QUANTITY = re.compile(
    r".*\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty"
    r"|sixty|seventy|eighty|ninety|hundred|thousand|million|twice|first|second|third|fourth|fifth"
    r"|(?:minute|hour|day|week|month|year|dollar|buck|cent|pound|lb|ounce|inch(?:es)?)s?|oz|[gm]b"
)
_LOOSE_MARKS = re.compile(r" (?=[.,!?;:%/-])|(?<=[$#/-]) ")
_RIVALS, _SLACK = 4, 4.0  # how many finished titles are rated, and how far behind the best one they may score
_DISAGREEMENT_COST = 0.6  # in log-probability, for each squared label of distance

Finished = tuple[float, list[int]]  # a title's score, and its slots


class TitleWriter:
    def __init__(
        self, graphs: Graphs, vocabulary: Vocabulary, settings: RatingSettings, pieces: Pieces | None = None
    ) -> None:
        self._graphs, self._settings, self._indexer = graphs, settings, Indexer(vocabulary, pieces)
        self._words = vocabulary.words[: settings.title_vocabulary]
        # A number or its unit may be copied from the review, never made up.
        self._writable = np.array([not _QUANTITY.fullmatch(word) for word in self._words], np.float32)
        self._writable[: len(SPECIALS)] = np.arange(len(SPECIALS)) == END
        self._grounding = None
        if settings.grounded_titles:
            self._grounding = Grounding(self._words, opinion_words(graphs, self._indexer, self._words))

    def write(
        self, reviews: Sequence[Tokens], ids: np.ndarray, is_token: np.ndarray, states: np.ndarray, logits: np.ndarray
    ) -> list[str]:
        slots = [
            copy_slots(review.words, row[: len(review.words)], len(self._words))
            for review, row in zip(reviews, ids.tolist(), strict=True)
        ]
        keys, state = self._graphs.run("start_title", states=states, is_token=is_token, logits=logits)
        memory = {"states": states, "keys": keys, "is_token": is_token, "slots": pad([*map(np.array, slots)])[0]}
        finished = self._search(memory, ids, state)
        if self._grounding:
            finished = self._weighed_by_agreement(finished, reviews, logits)
        titles = [max(found, key=itemgetter(0), default=(0, []))[1] for found in finished]
        return [self._spell(*title) for title in zip(titles, reviews, slots, strict=True)]

    def _search(self, memory: dict[str, np.ndarray], ids: np.ndarray, state: np.ndarray) -> list[list[Finished]]:
        """The finished titles of each review. No token comes twice, so no phrase does."""
        settings, size = self._settings, len(self._words)
        finished: list[list[Finished]] = [[] for _ in ids]
        slack = _SLACK if self._grounding else 0
        best_score = np.full(len(ids), -np.inf)
        live = np.arange(len(ids))
        state, scores = state[:, None], np.zeros((len(ids), 1))
        previous, written = np.full((len(ids), 1), START), np.zeros((len(ids), 1, 0), np.int64)
        writable, foreign = self._writable, np.zeros((len(ids), 0), np.int64)
        if self._grounding:
            usable, foreign = self._grounding.limits(memory["slots"])
            writable = writable * usable
        for step in range(settings.title_tokens + 1):
            banned = written if step else np.full((len(live), 1, 1), END)
            banned = np.concatenate([banned, foreign[live, None].repeat(banned.shape[1], axis=1)], axis=2)
            probs, choices, state = self._graphs.run(
                "extend_title", **memory, previous=previous, state=state, writable=writable, banned=banned
            )
            with np.errstate(divide="ignore"):
                totals = scores[:, :, None] + np.log(probs)
            if self._grounding:
                totals -= self._grounding.costs(memory["slots"], written, choices)
            rows = np.arange(len(live))[:, None]

            ends = np.where(choices == END, totals, -np.inf).max(axis=2)
            if step == settings.title_tokens:
                # At the limit, a title that never ended is better than none.
                ends = np.where(np.isinf(best_score[live, None]), scores, ends)
            for row, beam in np.argwhere(ends > best_score[live, None] - slack).tolist():
                finished[live[row]].append((float(ends[row, beam]), written[row, beam].tolist()))
            best_score[live] = np.maximum(best_score[live], ends.max(axis=1))

            totals = np.where(choices == END, -np.inf, totals + settings.length_bonus).reshape(len(live), -1)
            kept = np.argsort(-totals, axis=1, kind="stable")[:, : settings.beam]
            beams, chosen = kept // choices.shape[2], choices.reshape(len(live), -1)[rows, kept]
            scores, state = totals[rows, kept], state[rows, beams]
            written = np.concatenate([written[rows, beams], chosen[:, :, None]], axis=2)
            previous = np.where(chosen < size, chosen, ids[live[:, None], np.maximum(chosen - size, 0)])

            # A review is done once its best open beam has fallen behind a finished title.
            going = scores[:, 0] > best_score[live]
            if not going.any():
                break
            if not going.all():
                memory = {name: array[going] for name, array in memory.items()}
                live, scores, state = live[going], scores[going], state[going]
                written, previous = written[going], previous[going]
        return finished

    def _weighed_by_agreement(
        self, finished: list[list[Finished]], reviews: Sequence[Tokens], logits: np.ndarray
    ) -> list[list[Finished]]:
        """Each title is rated as a review by itself, and loses score as far as that rating is from its review's."""
        rivals = [[found for found in nlargest(_RIVALS, some) if found[1]] for some in finished]
        # Rating only takes score away, so a title need not be rated if it is alone or behind a rated one.
        leaders = self._weighed([some[: len(some) > 1] for some in rivals], reviews, logits)
        others = [
            [found for found in some[1:] if found[0] > led[0][0]] for some, led in zip(rivals, leaders, strict=True)
        ]
        rated = zip(leaders, self._weighed(others, reviews, logits), rivals, strict=True)
        return [leader + rest or lone for leader, rest, lone in rated]

    def _weighed(
        self, finished: list[list[Finished]], reviews: Sequence[Tokens], logits: np.ndarray
    ) -> list[list[Finished]]:
        rivals = [(row, *found) for row, some in enumerate(finished) for found in some]
        size = len(self._words)
        weighed: list[list[Finished]] = [[] for _ in finished]
        if rivals:
            titles = [
                [self._words[slot] if slot < size else reviews[row].words[slot - size] for slot in title]
                for row, _, title in rivals
            ]
            own = softmax(logits_of(self._graphs, self._indexer, titles))
            wanted = softmax(logits)[[row for row, _, _ in rivals]]
            gaps = np.abs((own - wanted).cumsum(axis=1)).sum(axis=1)
            for (row, score, title), gap in zip(rivals, gaps.tolist(), strict=True):
                weighed[row].append((score - _DISAGREEMENT_COST * gap**2, title))
        return weighed

    def _spell(self, title: list[int], review: Tokens, slots: list[int]) -> str:
        words = [self._spell_word(slot, review, slots) for slot in title if slot != PAD]
        real = [position for position, word in enumerate(words) if is_word(word)]
        if not real:
            return next(filter(is_word, map(review.as_written, range(len(slots)))), "")
        words = words[real[0] - (words[real[0] - 1] == "$" and real[0] > 0) : real[-1] + 1]
        if words[0].islower():
            words[0] = words[0][0].upper() + words[0][1:]
        return _LOOSE_MARKS.sub("", " ".join(words))

    def _spell_word(self, slot: int, review: Tokens, slots: list[int]) -> str:
        """A word of the review keeps its case, unless it is a common one that only opened a sentence."""
        if slot >= len(self._words):
            return review.as_written(slot - len(self._words))
        word = self._words[slot]
        if slot in slots:
            position = slots.index(slot)
            written = review.as_written(position)
            if written != word.capitalize() or position not in review.sentence_starts:
                return written
        return word.capitalize() if word.split("'")[0] == "i" else word
