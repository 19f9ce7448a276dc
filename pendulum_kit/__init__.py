"""Pendulum Kit: the helpers behind an interactive mechanics workbook."""
