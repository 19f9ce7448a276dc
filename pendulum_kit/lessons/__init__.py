"""The diagrams, scenes and exercises of each notebook, in a folder for each."""
