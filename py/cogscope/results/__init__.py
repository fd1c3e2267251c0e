"""From fits to what users take away: estimates, comparisons, reports and exports, for any lab."""
