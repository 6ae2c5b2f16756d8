"""The methods: each one's network, and what it is trained on."""
