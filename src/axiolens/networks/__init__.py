"""What all methods' torch networks share: backbones, adapters, devices, scoring and export."""
