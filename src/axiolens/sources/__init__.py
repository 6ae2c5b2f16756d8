"""Every file format to Arrow batches, and back."""
