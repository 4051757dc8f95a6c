"""Fit the shipped extractor again."""

from reprolib.summaries.shipped import remake

if __name__ == "__main__":
    remake()
