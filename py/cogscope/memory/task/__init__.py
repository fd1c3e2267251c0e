"""The continuous-reproduction experiment: its design, displays and results."""
