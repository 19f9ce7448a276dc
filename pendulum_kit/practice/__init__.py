"""Checking answers, hints and predictions. Nothing here knows any particular lesson."""
