"""A parser for each format that decisions come in. Each gives ``blocks``."""
