"""Match arguments to key points, as in the KPA 2021 shared task (Friedman et al., 2021)."""
