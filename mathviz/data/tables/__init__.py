"""The reader of a user's table."""
