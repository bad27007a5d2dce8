"""Data files in, `.slu` models out. Needs the `train` extra, except for reading data and scoring."""
