"""The diagrams, scenes and exercises of each notebook."""
