"""Users' files: decisions, tables and annotation exports.

Import from the modules themselves, so that a command loads only the parsers that it needs.
"""
