"""From SymPy's formulas to compiled functions."""
