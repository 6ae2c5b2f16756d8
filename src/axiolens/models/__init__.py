"""The model folder, and what turns arguments into logits and logits into decisions."""
