"""The findings as a page, a workbook and a digest."""
