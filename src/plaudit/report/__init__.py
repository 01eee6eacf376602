"""From an export to findings, and from findings to a page, JSON and a workbook."""

from plaudit.report.analysis.findings import Findings
from plaudit.report.build import make_report

__all__ = ["Findings", "make_report"]
