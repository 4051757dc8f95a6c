"""Classify texts by subject, to test whether augmentation helps."""
