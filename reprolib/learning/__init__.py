"""What the models share. Only ``neural`` imports PyTorch."""
