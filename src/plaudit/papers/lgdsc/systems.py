"""The rows of the paper's Tables 2 to 4."""

from dataclasses import replace

from plaudit.papers.lgdsc.darlm import Darlm
from plaudit.papers.lgdsc.glimpse import BothGlimpses, DualView, SourceGlimpse, SummaryGlimpse
from plaudit.papers.lgdsc.linear import Tfidf
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.pooling import Hssc, HsscCopy, Max, MaxCopy
from plaudit.papers.system import System

_RATING_ONLY = {"titles": False, "source_weight": 1}

LGDSC = System("LGDSC", Lgdsc, family="LGDSC")
HSSC = System("HSSC", Hssc, family="Max and HSSC")
DUAL_VIEW = System("Dual-view", DualView, family="Dual-view")
TFIDF = System("TF-IDF", Tfidf)
BASELINES = [
    System("BiGRU-Attention", SourceGlimpse, _RATING_ONLY, family="BiGRU-Attention"),
    System("DARLM", Darlm, _RATING_ONLY, family="DARLM"),
    replace(HSSC, name="Max", network=Max),
    replace(HSSC, name="Max-copy", network=MaxCopy),
    HSSC,
    replace(HSSC, name="HSSC-copy", network=HsscCopy),
    DUAL_VIEW,
]
FULL = LGDSC.but("Full")
UNDESCRIBED = LGDSC.but("-LGA", channels="self")
ABLATIONS = [
    LGDSC.but("-SA", channels="label"),
    UNDESCRIBED,
    replace(LGDSC, name="-DLAN", network=BothGlimpses),
    replace(LGDSC, name="-DLANSource", network=SourceGlimpse),
    replace(LGDSC, name="-DLANSummary", network=SummaryGlimpse),
    FULL,
]
WITH_SOFTMAX = LGDSC.but("Full, softmax in Eq. 23", label_softmax=True)
AS_PRINTED = LGDSC.but("Full, Eq. 23 as printed", label_softmax=False)
STRATEGIES = {
    name: LGDSC.but(name, strategy=name.lower())
    for name in ("TF", "TF-ILF", "TF-ILE", "TFIDF", "TFIDF-ILF", "TFIDF-ILE", "Distinctive")
}

_AFTER_A_WARM_START = {"epochs": 0.15, "learning_rate": 5e-3}


def paired(system: System, preset: str) -> System:
    """The system as Table 4, Figure 4 and the controls run it.

    In `standard` it takes the reader and decoder of -LGA, which never saw a description, and learns both views anew.
    """
    if preset != "standard":
        return system
    return replace(system, settings={**_AFTER_A_WARM_START, **system.settings}, start=UNDESCRIBED)
