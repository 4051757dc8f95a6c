"""A module for each corpus of judgments. The loaders are imported from ``reprolib.corpora``."""
