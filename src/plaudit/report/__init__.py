"""From an export to findings, and from findings to a page, JSON and a workbook."""

from plaudit.report.build import make_report
from plaudit.report.findings import Findings

__all__ = ["Findings", "make_report"]
