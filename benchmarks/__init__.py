"""Time the package beside what a user would pick instead."""
