"""Run a rebuilt notebook and its tests, apart from the grader."""
