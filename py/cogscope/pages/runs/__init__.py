"""What every task shares: settings, codes, timing, saving, resuming and the result file."""
