"""Measurements: tables, video and fitting. This part uses the mechanics, and knows no drawing."""
