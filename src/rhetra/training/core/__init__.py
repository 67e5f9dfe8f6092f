"""What every architecture shares: the one training loop, the oracle and pretrained encoders."""
