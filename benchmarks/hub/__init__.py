"""A whole class on one JupyterHub."""
