"""What the colour wheel adds to `results`: summaries, curves, sentences and examples."""
