"""The pages of the Plinko lab, and the board and drawing pad that they share."""
