"""Random models at the papers' sizes, and past what the GPU kernels hold on chip."""

from runtime.pointer.model import PointerModel
from runtime.tagger.model import TaggerModel

from .pointer_models import random_pointer
from .tagger_models import random_tagger


def paper_tagger(intents=21, tags=120):
    return TaggerModel(random_tagger(embedding=256, encoder=128, attention=128, decoder=64, intents=intents, tags=tags))


def large_tagger():
    return paper_tagger(intents=150, tags=400)


def paper_pointer():
    sizes = dict.fromkeys(("act_filters", "act_hidden", "encoder", "decoder", "slot_filters"), 128)
    return PointerModel(random_pointer(act_embedding=100, embedding=100, words=900, acts=60, slots=8, **sizes))
