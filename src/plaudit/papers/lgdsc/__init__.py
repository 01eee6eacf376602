"""The LGDSC paper (Zhu, Peng, Guo and Dietze): ratings, learned together with titles."""
