"""The Stack-Propagation family: an intent for the sentence and a BIO tag for each word."""

from .model import TaggerModel as read  # noqa: N813

__all__ = ["read"]
