"""What a fit of the colour wheel saves when it has no formulas."""

FILES = [
    "report.html",
    "estimates.csv",
    "means.csv",
    "effects.csv",
    "comparison.csv",
    "comparison-by-person.csv",
    "summaries.csv",
    "places.csv",
    "cleaned-trials.csv",
    "bmm.R",
]
