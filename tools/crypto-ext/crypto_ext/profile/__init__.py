"""Says where a program's cycles go, and why."""
