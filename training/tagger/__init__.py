"""Training and scoring of the Stack-Propagation family."""
