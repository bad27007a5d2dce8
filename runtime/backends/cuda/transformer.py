"""Preset `base` has a fused decoder, but no fused encoder."""

from ...errors import BackendError
from ...kernels.cuda.tagger_layout import DecoderPlan
from ...tagger.model import TaggerModel
from .tagger_decoder import decoder_plan


def plans(model: TaggerModel) -> tuple[DecoderPlan]:
    return (decoder_plan(model),)


class Network:
    def __init__(self, model: TaggerModel) -> None:
        raise BackendError("Backend 'cuda' has no kernels for a base model's transformer. Use backend 'tensorrt'.")
