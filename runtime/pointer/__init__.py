"""The pointer-generator family: dialogue acts and their values, learnt from labels on whole sentences."""

from .model import PointerModel as read  # noqa: N813

__all__ = ["read"]
