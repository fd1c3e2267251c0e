"""What the page of any model has, whatever its lab."""
