"""Results as files and as views."""
