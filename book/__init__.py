"""The web book: the lessons, run and written out as a static site."""
