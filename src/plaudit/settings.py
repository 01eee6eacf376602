"""Every setting of the networks and of their training, with the presets."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from plaudit.errors import DataError


class Settings(BaseModel):
    """What all kinds of model share. Model folders store these, so a default that changes must not change a shape."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    vocabulary_size: int = Field(default=40_000, ge=10)
    keeps_vocabulary: bool = False  # --init adds none of the training rows' words
    embedding_width: int = Field(default=128, ge=1)
    width: int = Field(default=160, ge=2, multiple_of=2)
    residual_share: float = Field(default=0.5, ge=0, le=1)  # δ of Eq. 14
    dropout: float = Field(default=0.2, ge=0, lt=1)  # on embeddings and encoder states
    word_dropout: float = Field(default=0.03, ge=0, lt=1)
    respells: bool = False  # an unlisted word is read as a slip in a listed one, or in a hashtag as several

    epochs: float | None = Field(default=None, gt=0)  # None: 4 passes, or more where the data is small
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=2e-3, gt=0)
    word_rate: float = Field(default=0.5, ge=0)  # the word table's share of the learning rate; 0 freezes it
    encoder_rate: float = Field(default=4e-5, gt=0)  # the learning rate of a pretrained encoder
    frozen_layers: int = Field(default=0, ge=0)  # a pretrained encoder's lowest layers, left as they are to save time
    weight_decay: float = Field(default=0.01, ge=0)
    gradient_norm: float = Field(default=2.0, gt=0)
    schedule: Literal["linear", "halving", "constant"] = "linear"
    averaged_epochs: float = Field(default=0, ge=0)  # the weights validated and kept are an average over this many
    check_every: int = Field(default=500, ge=1)  # steps between validations and checkpoints, at most
    patience: int = Field(default=6, ge=1)
    keeps_last: bool = False  # validation says only when to stop, since few rows rank checkpoints badly


class RatingSettings(Settings):
    """LGDSC."""

    strategy: Literal["distinctive", "tf", "tf-ilf", "tf-ile", "tfidf", "tfidf-ilf", "tfidf-ile"] = "distinctive"
    description_words: int = Field(default=30, ge=1)  # K
    label_softmax: bool = True  # Eq. 23 as printed has none
    channels: Literal["both", "label", "self"] = "both"
    attention_width: int = Field(default=64, ge=1)
    classifier_dropout: float = Field(default=0.1, ge=0, lt=1)
    training_tokens: int = Field(default=400, ge=1)
    adversarial_step: float = Field(default=0, ge=0)  # for a whole review, in word vectors' lengths; 0 turns it off

    titles: bool = True
    title_vocabulary: int = Field(default=2_000, ge=6)
    title_width: int = Field(default=128, ge=1)
    title_tokens: int = Field(default=12, ge=1)
    title_knows_rating: bool = True
    beam: int = Field(default=3, ge=1)
    length_bonus: float = 1.0  # added to a title's log-probability for each word
    grounded_titles: bool = False  # a title adds only opinion words to its review's own, and splices no two places

    title_weight: float = Field(default=0.3, ge=0)  # β of Eq. 39, in its order
    source_weight: float = Field(default=1.0, ge=0)
    summary_weight: float = Field(default=0.1, ge=0)
    consistency_weight: float = Field(default=0.05, ge=0)
    sum_title_loss: bool = False  # Eq. 22 as printed sums over a title's words
    ordinal_weight: float = Field(default=0, ge=0)  # of a loss that grows with a wrong label's distance in the order
    teacher_share: float = Field(default=0.8, ge=0, le=1)  # of the target, for rows that have a teacher's probabilities
    calibrate: bool = True


class AspectSettings(Settings):
    """The tagger, the linker and LAC-Pos."""

    width: int = Field(default=256, ge=2, multiple_of=2)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    word_dropout: float = Field(default=0.05, ge=0, lt=1)
    head_width: int = Field(default=128, ge=2, multiple_of=2)
    tagger_weight: float = Field(default=4.0, ge=0)

    own_lstm: bool = False  # True: LAC-Pos reads word embeddings with its own BiLSTM, not the tagger's states
    bilinear_attention: bool = False  # scores a word by hᵀ W t, in place of the additive form and its distances
    distance_embedding: bool = True
    classifier_sees_target: bool = True
    filters: int = Field(default=128, ge=1)
    polarity_dropout: float = Field(default=0.2, ge=0, lt=1)
    reach: int = Field(default=20, ge=1)
    context_sentences: int = Field(default=0, ge=0)
    position: Literal["normalised", "gaussian"] = "gaussian"
    sigma: float = Field(default=5.0, gt=0)
    penalty: Literal["absolute", "kl", "js"] = "absolute"
    penalty_weight: float = Field(default=0.05, ge=0)  # λ; 0 is plain LAC


class StatementSettings(Settings):
    """The tagger of problems, safety reports and requests."""

    word_dropout: float = Field(default=0.05, ge=0, lt=1)
    head_width: int = Field(default=128, ge=1)
    encoder_dropout: float | None = Field(default=None, ge=0, lt=1)  # within a pretrained encoder; None keeps its own
    kind_weight: float = Field(default=1.0, ge=0)  # of the loss on a statement's kind, beside that on its place
    safety_weight: float = Field(default=4.0, gt=0)  # safety reports are rare, and missing one costs most


RATING_PRESETS = {
    "default": RatingSettings(),
    "paper": RatingSettings(
        vocabulary_size=50_000,
        width=512,
        dropout=0,
        word_dropout=0,
        epochs=50,
        learning_rate=1e-3,
        word_rate=1,
        weight_decay=0,
        schedule="halving",
        check_every=1_000,
        patience=4,
        strategy="tfidf-ile",
        description_words=70,
        label_softmax=False,
        attention_width=512,
        title_vocabulary=50_000,
        title_width=512,
        title_tokens=75,
        title_knows_rating=False,
        beam=5,
        length_bonus=0,
        title_weight=0.8,
        source_weight=0.2,
        summary_weight=0.2,
        consistency_weight=0.2,
        sum_title_loss=True,
        calibrate=False,
    ),
}

ASPECT_PRESETS = {
    "default": AspectSettings(),
    "paper": AspectSettings(
        vocabulary_size=60_000,
        embedding_width=300,
        width=128,
        dropout=0.4,
        word_dropout=0,
        epochs=15,
        batch_size=20,
        learning_rate=1.5e-3,
        word_rate=0,
        weight_decay=0,
        own_lstm=True,
        distance_embedding=False,
        classifier_sees_target=False,
        filters=150,
        polarity_dropout=0.4,
        reach=80,
        context_sentences=2,
        position="normalised",
        penalty_weight=0.3,
    ),
}

STATEMENT_PRESETS = {"default": StatementSettings()}

Kind = TypeVar("Kind", bound=Settings)


def preset_named(presets: Mapping[str, Kind], name: str) -> Kind:
    if name not in presets:
        raise DataError(f"There is no preset {name!r}. Choose one of: {', '.join(presets)}.")
    return presets[name]


def changed(settings: Kind, changes: Mapping[str, Any]) -> Kind:
    """A checked copy of `settings` with some values replaced."""
    try:
        return settings.model_validate(settings.model_dump() | dict(changes))
    except ValidationError as error:
        fault = error.errors()[0]
        name = fault["loc"][0]
        if fault["type"] == "extra_forbidden":
            raise DataError(f"There is no setting {name!r}. Choose from: {', '.join(settings.model_dump())}.") from None
        raise DataError(f"Setting {name}={fault['input']!r}: {fault['msg']}.") from None
