"""The recognition experiment: its words, design, course and results."""
