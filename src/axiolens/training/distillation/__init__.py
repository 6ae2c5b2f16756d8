"""Learning from what larger models make of unlabelled texts."""
