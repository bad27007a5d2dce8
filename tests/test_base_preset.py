"""Preset `base`, and other languages. The encoders here are tiny and random, so nothing is downloaded."""

import numpy as np
import onnxruntime
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from runtime import InputError, SLUEngine, model_file
from runtime.backends import open_network
from runtime.graphs.transformer import build_encoder
from runtime.tagger.model import TaggerModel
from runtime.vocabulary import piece_table
from training import pretrained
from training.export import export
from training.models.stack_propagation import StackPropagation
from training.models.transformer import Transformer
from training.options import Options
from training.tagger.reference import stack_padded
from training.train import train

from .tagger_checks import assert_agrees_with_torch
from .tagger_models import random_tagger, random_words

WORDS = ["spiele", "jazz", "rock", "stopp", "bitte", "jetzt", "musik", "##en", "播", "放", "停", "止", "歌"]
GERMAN = [("play", "spiele [genre : jazz]"), ("play", "spiele bitte [genre : rock]"), ("stop", "stopp jetzt")]
CHINESE = [("play", "播放[genre : 歌]"), ("stop", "停止")]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder, pieces = tmp_path_factory.mktemp("encoder"), ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
    BertModel(BertConfig(vocab_size=len(pieces), initializer_range=0.2, **sizes)).save_pretrained(folder)
    BertTokenizer({piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


def test_our_transformer_computes_what_bert_does(encoder):
    loaded = pretrained.Pretrained.load(encoder)
    ids = torch.tensor([loaded.pieces[word] for word in WORDS[:5]])
    expected = loaded.model(torch.tensor([[loaded.ends[0], *ids[:3], loaded.ends[1]]]))[0][0, 1:-1]
    words, present = loaded.model.get_input_embeddings()(ids)[:, None], torch.arange(5)[:, None] < 3
    torch.testing.assert_close(Transformer.from_bert(loaded.model, loaded.ends).eval()(words, present)[:3, 0], expected)


def test_a_base_model_agrees_with_torch_within_a_window_and_across_several(backend):
    model = TaggerModel(random_tagger(layers=2))
    sentences = [random_words(count, count) for count in (1, 9, 254, 255, 600)]
    assert_agrees_with_torch(model, open_network(backend, model)[1], sentences, tolerance=0.06)


@pytest.mark.parametrize("precision", ["int8", "fp16"])
def test_the_graph_for_tensorrt_ignores_padding(precision):
    model = TaggerModel(random_tagger(layers=2))
    sentences = [(model.vocabulary.encode(random_words(count)), count) for count in (3, 7)]
    session = onnxruntime.InferenceSession(build_encoder(model, precision).SerializeToString())
    gates, complete = session.run(None, {"pieces": stack_padded(sentences).transpose(0, 1).numpy().astype(np.int32)})
    alone = session.run(None, {"pieces": piece_table(*sentences[0])[None]})
    np.testing.assert_allclose(gates[0, :3], alone[0][0], atol=0.02)
    expected = StackPropagation.from_model(model)(stack_padded(sentences)).complete.sigmoid()
    np.testing.assert_allclose(complete, expected[[2, 6], [0, 1]], atol=0.03)


@pytest.mark.parametrize(
    ("preset", "language", "rows", "sentence", "value"),
    [("base", "de", GERMAN, "Spiele Rock!", "Rock"), ("small", "zh", CHINESE, "播放歌。", "歌")],
)
def test_an_encoder_from_a_folder_trains_and_parses(encoder, tmp_path, preset, language, rows, sentence, value):
    lines = [f'{{"intent": "{intent}", "annot_utt": "{marked}"}}' for intent, marked in rows * 20]
    (data := tmp_path / "data.jsonl").write_text("\n".join(lines), encoding="utf-8")
    run = train([data], Options(preset, epochs=14, encoder=encoder, language=language), tmp_path)
    export(run, tmp_path / "model.slu", onnx=True)
    result = SLUEngine(tmp_path / "model.slu", threshold=0).parse(sentence)
    assert (result.intent, [slot.text for slot in result.slots]) == ("play", [value])
    assert encoder not in str(model_file.load(tmp_path / "model.slu").description)


def test_an_encoder_that_cannot_be_had_names_the_ways_on(tmp_path):
    with pytest.raises(InputError, match=r"--encoder FOLDER.*--preset"):
        pretrained.Pretrained.load(str(tmp_path))


def test_sentencepiece_is_respelled_and_cut_to_the_datas_language(monkeypatch):
    known = ["▁", "▁the", "▁Haus", "▁дом", "tür", "▁haus", "▁xyqz", "▁Maus", "我们", "我", "त्ती"]
    pieces = pretrained._respelled({piece: index for index, piece in enumerate(known)})
    assert pieces == {"the": 1, "haus": 2, "дом": 3, "##tür": 4, "xyqz": 6, "maus": 7, "我": 9, "##त्ती": 10}
    monkeypatch.setattr(pretrained, "MOST_PIECES", 4)
    kept = pretrained._cut_to_language({"[UNK]": 99} | pieces, ["haustür", "aus", "mal"])
    assert list(kept) == ["[UNK]", "haus", "##tür", "maus"]
