"""Maximum likelihood and profile intervals, for any model."""
