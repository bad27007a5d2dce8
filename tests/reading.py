"""Helpers for the tests of data readers."""

from textwrap import dedent

from training.data import load_for_training


def write(folder, files):
    """`files` maps relative paths to bytes, or to text, which is dedented and loses its first line break."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode()
        (folder / name).write_bytes(data)
    return folder


def load(folder, files):
    return load_for_training([write(folder, files)])


def shown(examples):
    """Each example as (text, intent, {slot: words})."""
    return [(text, intent, {slot: text[start:end] for slot, start, end in spans}) for text, intent, spans in examples]
