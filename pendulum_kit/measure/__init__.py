"""Measurements: tables, video and fitting. Only `filming` and `progress` show anything."""
