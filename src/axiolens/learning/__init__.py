"""A classifier for a codebook of the user's own, on a frozen encoder and without torch."""
