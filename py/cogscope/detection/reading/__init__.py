"""Detection data from files: their columns, what their labels mean, and their counts."""
