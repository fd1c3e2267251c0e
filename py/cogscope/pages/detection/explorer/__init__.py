"""What the pages of the four detection models share."""
