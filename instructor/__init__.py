"""Release the workbook as coursework and mark it. See docs/teaching.md."""
