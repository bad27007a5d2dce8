import pytest

from runtime import DataError
from runtime.home_assistant.grammar import Grammar
from training.data import load_for_scoring, load_for_training

from .home_assistant_files import write_checkout


def template_file(folder, sentence, more="", block=""):
    path = folder / "custom.yaml"
    path.write_text(
        f"language: en\nintents:\n  Custom:\n    data:\n      - sentences:\n          - {sentence}\n{block}{more}"
    )
    return path


def grammar_of(*paths):
    return Grammar.read(load_for_training(paths).grammar)


def test_a_checkout_gives_fixed_slots_domains_and_the_room(tmp_path):
    dataset = load_for_training([write_checkout(tmp_path)])
    grammar = Grammar.read(dataset.grammar)
    forms = {
        (tuple(grammar.meanings[form.label].fixed.items()), form.references, form.domains, form.here)
        for form in grammar.forms
        if grammar.meanings[form.label].intent == "HassTurnOn"
    }
    assert forms == {
        ((), ("name:name",), ("light", "fan"), False),
        ((), ("name:name",), ("lock",), False),
        ((("domain", "light"),), (), None, True),
    }
    assert dataset == load_for_training([tmp_path / "sentences" / "en"])
    assert dataset.language == "en"


def test_custom_sentences_use_and_extend_the_projects_rules_and_lists(tmp_path):
    custom = template_file(tmp_path, "'paint the <lamps> {color}'", "lists: {color: {values: [teal]}}")
    grammar = grammar_of(write_checkout(tmp_path / "intents"), custom)
    assert grammar.lists["color"].values == {"purple": "purple", "scarlet": "red", "red": "red", "teal": "teal"}
    assert grammar.forms[-1].words == "lamp lamps light lights paint the"


def test_every_part_of_the_syntax_is_sampled(tmp_path):
    lists = "        lists: {mode: {values: [{in: 'on', out: 1}, off]}}\n        slots: {level: 3}\n"
    dataset = load_for_training([template_file(tmp_path, "'day[ ]light (x;{mode:state}) [{1..5:count}]'", block=lists)])
    sampled = "\n".join(example.text for example in dataset.train)
    assert [part for part in ("daylight x", "day light x", "x on", "off x") if part not in sampled] == []
    grammar = Grammar.read(dataset.grammar)
    assert [form.references for form in grammar.forms] == [("1..5:count", "mode:state"), ("mode:state",)]
    assert grammar.lists["mode"].values == {"on": 1, "off": "off"}
    assert [meaning.fixed for meaning in grammar.meanings.values()] == [{"level": 3}]


def test_free_text_keeps_the_words_that_it_can_follow(tmp_path):
    path = template_file(tmp_path, "'[(log|jot down) [the]] {note} today'", "lists: {note: {wildcard: true}}")
    assert grammar_of(path).forms[0].leads == ("", "down", "log")


def test_a_block_takes_only_the_values_that_have_its_context(tmp_path):
    values = "lists: {thing: {values: [{in: gate, context: {kind: door}}, {in: tap, context: {kind: water}}]}}"
    path = template_file(tmp_path, "'open {thing}'", values, "        requires_context: {kind: door}\n")
    assert grammar_of(path).lists["thing"].values == {"gate": "gate"}


def test_a_block_whose_context_cannot_be_checked_is_left_out_and_said(tmp_path, capsys):
    custom = template_file(tmp_path, "party", block="        requires_context: {mode: weekend}\n")
    assert "Custom" not in grammar_of(write_checkout(tmp_path / "intents"), custom).meanings
    assert "custom.yaml, line 6: left out, as its context mode" in capsys.readouterr().err


def test_a_template_with_billions_of_sentences_is_sampled(tmp_path):
    path = template_file(tmp_path, f"'{'(red|green|blue|pink) ' * 30}{{0..99999999999:n}}'")
    assert 0 < len(load_for_training([path]).train) < 1000


DOUBLING = "expansion_rules:\n  r0: a\n" + "".join(f"  r{n + 1}: <r{n}> <r{n}>\n" for n in range(30))


@pytest.mark.parametrize(
    ("sentence", "more", "line", "cause"),
    [
        ("turn (on", "", 6, "brackets"),
        ("[the] lamp", "", 6, "not valid YAML"),
        ("{name}", "", 6, "quotes"),
        ("turn <what>", "", 6, "no rule <what>"),
        ("turn {what}", "", 6, "no list {what}"),
        ("<a>", "expansion_rules: {a: b <a>}", 6, "itself"),
        ("<r30>", DOUBLING, 6, "parts"),
        ("(a|b)" * 20, "", 6, "forms"),
        ("(" * 2000 + "a" + ")" * 2000, "", 6, "brackets"),
        ("a" * 6000, "", 6, "characters"),
        ("x " + " ".join(f"[{{1..2:s{n}}}]" for n in range(20)), "", 6, "ways"),
        ("x {y}", "lists: {y: {values: ['" + "(a|b) " * 30 + "']}}", 7, "spoken forms"),
        ("x {y}", "lists: {y: {range: {from: 9, to: 1}}}", 7, "smaller first"),
        ("x {y}", "lists: {y: {range: {from: low}}}", 7, "whole numbers"),
        ("x {y}", "lists: {y: {values: red}}", 7, "expected a list"),
        ("x {y}", "lists: {y: {}}", 7, "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_or_a_limit_names_file_line_and_cause(tmp_path, sentence, more, line, cause):
    with pytest.raises(DataError, match=rf"custom.yaml, line {line}: .*{cause}"):
        load_for_training([template_file(tmp_path, sentence, more)])


def test_templates_are_not_mixed_with_examples_or_taken_for_test_data(tmp_path):
    path = template_file(tmp_path, "hello")
    with pytest.raises(DataError, match="holds templates"):
        load_for_scoring(path)
    (tmp_path / "nlu.yml").write_text("nlu:\n- intent: greet\n  examples: |\n    - hi\n")
    with pytest.raises(DataError, match="not both"):
        load_for_training([tmp_path])


def test_reads_all_of_home_assistants_english(public_data):
    grammar = grammar_of(public_data("ha-intents"))
    assert (len({meaning.intent for meaning in grammar.meanings.values()}), len(grammar.forms)) == (41, 908)
