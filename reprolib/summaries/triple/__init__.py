"""A case in three sentences: an Issue, a Reason and a Conclusion (the goal of Xu et al., 2020).

``features`` reads a decision, ``ranker`` scores its sentences, and ``choice`` picks the three.
These need NumPy alone. ``training`` fits a ranker, and ``scoring`` measures it beside baselines.
"""
