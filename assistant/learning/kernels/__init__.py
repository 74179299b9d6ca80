"""The compiled part of the learner: family scores and the search over orders."""
