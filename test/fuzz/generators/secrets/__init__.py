"""Small functions on secrets, for constant-time mode."""
