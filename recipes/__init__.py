"""How the bundled models are made. See docs/training.md."""
