"""The same as ``reprolib train roles``."""

from reprolib.cli import main

if __name__ == "__main__":
    main("train", "roles")
