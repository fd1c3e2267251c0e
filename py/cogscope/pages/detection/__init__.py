"""The pages of the signal detection lab."""
