"""The same as ``reprolib train summaries``."""

from reprolib.cli import main

if __name__ == "__main__":
    main("train", "summaries")
