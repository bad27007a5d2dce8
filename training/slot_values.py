"""What the training data says of each slot's values."""

from collections import defaultdict

from runtime.values import Values

from .data import Dataset


def values_of(dataset: Dataset) -> Values:
    """A value annotated in training counts as listed."""
    listed = defaultdict(set)
    for example in dataset.train:
        for span in example.spans:
            listed[span.slot].add(example.text[span.start : span.end])
    return Values({slot: sorted(forms) for slot, forms in listed.items()})
