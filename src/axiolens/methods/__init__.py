"""The methods, a file for each: its network, the labels that it reads, and what it is trained on.

Their options are in `options.py`, which needs no torch, so that a recipe is checked at once.
"""
