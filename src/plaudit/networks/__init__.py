"""PyTorch modules, one block of a paper a file. Masks are True on real tokens and False on padding."""
