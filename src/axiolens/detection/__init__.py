"""From texts to the values in them."""
