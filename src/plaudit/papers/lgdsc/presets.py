"""The sizes at which the LGDSC paper's systems are run."""

from typing import Any

from plaudit.settings import RATING_PRESETS, changed

_REDUCED = changed(
    RATING_PRESETS["paper"],
    {
        "vocabulary_size": 10_000,
        "embedding_width": 32,
        "width": 32,
        "attention_width": 8,
        "title_width": 16,
        "title_vocabulary": 500,
        "title_tokens": 6,
        "beam": 1,
        "training_tokens": 64,
        "sum_title_loss": False,
        "title_weight": 0.05,  # at the paper's 0.8, so narrow an encoder learns titles and hardly any rating
        "epochs": 2,
        "batch_size": 64,
        "learning_rate": 1.5e-2,
        "schedule": "linear",
        "patience": 8,
    },
)
_STANDARD = {
    "vocabulary_size": 12_000,
    "embedding_width": 96,
    "width": 64,
    "attention_width": 16,
    "title_width": 32,
    "training_tokens": 128,
    "label_softmax": True,  # as printed, Eq. 23 spends much of so short a run in finding its scale
    "summary_weight": 0.05,
    "consistency_weight": 0.02,
    "epochs": 1,
    "batch_size": 128,
    "learning_rate": 2e-2,  # the best of every family's trials in lgdsc-tuning
}
_TOY = {"embedding_width": 7, "width": 6, "attention_width": 5, "title_width": 3, "title_tokens": 4, "beam": 3}
PRESETS = {
    "standard": changed(_REDUCED, _STANDARD),
    "reduced": _REDUCED,
    "paper": RATING_PRESETS["paper"],
    "toy": changed(_REDUCED, _TOY),
}

# Dual-view's weights go with its own title loss, a mean over words. Summed as in Eq. 22, titles would swamp the rest.
_DUAL_VIEW_LOSS = {"source_weight": 0.1, "summary_weight": 0.1, "consistency_weight": 0.1, "sum_title_loss": False}


def family_settings(preset: str) -> dict[str, dict[str, Any]]:
    """In `standard`, Dual-view has its rivals' weights, since its own leave so short a run little for the rating."""
    return {} if preset == "standard" else {"Dual-view": _DUAL_VIEW_LOSS}
