"""Figures and tables of results, for any lab."""
