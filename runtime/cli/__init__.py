"""The `slu` command."""
