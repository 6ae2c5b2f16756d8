"""What a run learns from: labelled texts, their splits, targets and batches."""
