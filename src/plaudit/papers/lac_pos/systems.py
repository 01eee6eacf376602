"""The rows of the poster's Table 2."""

from plaudit.papers.lac_pos.baselines import AeLstm, AtaeLstm, Eam, Ian, MemNet, Pban, TdLstm
from plaudit.papers.lac_pos.network import LacPos
from plaudit.papers.lac_pos.svm import Svm
from plaudit.papers.system import System

BASELINES = [
    System("SVM", Svm),
    System("AE-LSTM", AeLstm),
    System("ATAE-LSTM", AtaeLstm),
    System("TD-LSTM", TdLstm),
    System("IAN", Ian),
    System("EAM", Eam),
    System("MemNet", MemNet, family="MemNet"),
    System("PBAN", Pban),
]
LAC = System("LAC", LacPos, {"penalty_weight": 0})
VARIANTS = {
    f"{shape}-{distance}": System(f"LAC-Pos-{shape}-{distance}", LacPos, {"position": position, "penalty": penalty})
    for shape, position in {"N": "normalised", "G": "gaussian"}.items()
    for distance, penalty in {"AD": "absolute", "KL": "kl", "JS": "js"}.items()
}
SYSTEMS = [*BASELINES, LAC, *VARIANTS.values()]
