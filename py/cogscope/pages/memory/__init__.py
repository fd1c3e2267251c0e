"""The pages of the working-memory lab."""
