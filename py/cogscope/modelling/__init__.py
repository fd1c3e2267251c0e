"""What any model is: its parameters, its likelihood, and formulas for them."""
