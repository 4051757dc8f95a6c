"""Find the key statements of a text, and score a segmentation (Zelch et al., 2025)."""
