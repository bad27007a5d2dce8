"""Training and scoring of the pointer-generator family."""
