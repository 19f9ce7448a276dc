"""Read what comes in: the roster, the submissions and the instructor's two sheets."""
