"""The rows of the paper's Tables 2 to 4."""

from plaudit.papers.lgdsc.darlm import Darlm
from plaudit.papers.lgdsc.glimpse import BothGlimpses, DualView, SourceGlimpse, SummaryGlimpse
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.pooling import Hssc, HsscCopy, Max, MaxCopy
from plaudit.papers.system import System

_RATING_ONLY = {"titles": False, "source_weight": 1}

LGDSC = System("LGDSC", Lgdsc)
HSSC = System("HSSC", Hssc)
# Dual-view's weights go with its own title loss, a mean over words. Summed as in Eq. 22, titles would swamp the rest.
_DUAL_VIEW_LOSS = {"source_weight": 0.1, "summary_weight": 0.1, "consistency_weight": 0.1, "sum_title_loss": False}
DUAL_VIEW = System("Dual-view", DualView, _DUAL_VIEW_LOSS)
BASELINES = [
    System("BiGRU-Attention", SourceGlimpse, _RATING_ONLY),
    System("DARLM", Darlm, _RATING_ONLY),
    System("Max", Max),
    System("Max-copy", MaxCopy),
    HSSC,
    System("HSSC-copy", HsscCopy),
    DUAL_VIEW,
]
FULL = LGDSC.but("Full")
ABLATIONS = [
    LGDSC.but("-SA", channels="label"),
    LGDSC.but("-LGA", channels="self"),
    System("-DLAN", BothGlimpses),
    System("-DLANSource", SourceGlimpse),
    System("-DLANSummary", SummaryGlimpse),
    FULL,
    LGDSC.but("Full, softmax in Eq. 23", label_softmax=True),
]
STRATEGIES = {
    name: LGDSC.but(name, strategy=name.lower())
    for name in ("TF", "TF-ILF", "TF-ILE", "TFIDF", "TFIDF-ILF", "TFIDF-ILE", "Distinctive")
}
