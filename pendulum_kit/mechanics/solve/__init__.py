"""From compiled functions to a run: smooth segments, events, sliding, samples and trust."""
