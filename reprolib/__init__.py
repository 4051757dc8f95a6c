"""Five legal NLP papers as one reproducible study."""
