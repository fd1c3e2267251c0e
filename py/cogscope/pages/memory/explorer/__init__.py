"""What the pages of the colour-wheel models share: the task, its figures and its listings."""
