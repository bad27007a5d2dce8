"""A small checkout in the layout of Home Assistant's intents project, with templates of our own."""

import yaml

HOME = """
name:
  Desk Lamp: light
  Reading Light 2: light
  Extractor: fan.cooker_hood
  Cellar Door: lock
  Patio: [light, lock]
area: [Study, Dining Room]
satellite:
  assist_satellite.study: Study
"""

_INTENTS = {
    "HassTurnOn": {
        "named": [
            {"sentences": ["switch (on;[the] {name})", "[the] {name}"], "name_domains": "powered"},
            {"sentences": ["lock [the] {name}"], "name_domains": ["lock"]},
        ],
        "here": [{"sentences": ["switch (on;[the] <lamps>) [<here>]"], "inferred_domain": "light"}],
    },
    "HassTurnOff": {
        "named": [
            {"sentences": ["switch (off;[the] {name})"], "name_domains": "powered"},
            {"sentences": ["unlock [the] {name}"], "name_domains": ["lock"]},
        ],
        "here": [
            {
                "sentences": ["switch (off;[the] <lamps>)", "switch off [all] the <lamps> <here>"],
                "inferred_domain": "light",
            }
        ],
        "area": [{"sentences": ["switch off [all] the <lamps> in [the] {area}"], "inferred_domain": "light"}],
        "house": [
            {"sentences": ["switch off all the <lamps> [in (the house|every room)]"], "inferred_domain": "light"}
        ],
    },
    "HassLightSet": {
        "named": [
            {"sentences": ["set [the] {name} to ({level:brightness}[%| percent]|{color})"], "name_domains": ["light"]}
        ]
    },
    "HassFanSetSpeed": {
        "named": [{"sentences": ["set [the] {name} to {level:percentage}[%| percent]"], "name_domains": ["fan"]}]
    },
    "HassSetVolumeRelative": {"here": [{"sentences": ["volume down by {less:volume_step}"]}]},
    "HassShoppingListAddItem": {"plain": [{"sentences": ["add {item} to my list"]}]},
}
_SHARED = {
    "rules/en/rules.yaml": {"expansion_rules": {"lamps": "(light|lamp)[s]", "here": "in (here|this room|the room)"}},
    "lists/en/lists.yaml": {"lists": {"color": {"values": ["purple", {"in": "(scarlet|red)", "out": "red"}]}}},
    "lists/lists.yaml": {
        "lists": {
            "level": {"range": {"from": 0, "to": 100}},
            "less": {"range": {"from": 0, "to": 100, "multiplier": -1}},
            "item": {"wildcard": True},
        }
    },
    "sentences/en/_common.yaml": {"language": "en", "skip_words": ["be a dear"]},
}


def write_checkout(folder):
    files, index = dict(_SHARED), {}
    for intent, combinations in _INTENTS.items():
        groups = {"name_domain_groups": {"powered": ["light", "fan"]}}
        index[intent] = {
            "slot_combinations": {name: {"context_area": name == "here", **groups} for name in combinations}
        }
        for name, blocks in combinations.items():
            files[f"sentences/en/{intent}/{name}.yaml"] = {"language": "en", "data": blocks}
    files["tests/en/HassTurnOff/here.yaml"] = {
        "tests": [{"sentences": ["switch off the lights"], "slots": {"domain": "light"}}]
    }
    files["tests/en/HassTurnOff/named.yaml"] = {
        "entities": [{"name": "Cellar Door", "domain": "lock"}],
        "tests": [
            {"sentences": ["unlock the cellar door"], "slots": {"name": "Cellar Door"}},
            {"sentences": ["lock the cellar door", "unlock the shed"], "slots": {"name": "Cellar Door"}},  # mislabelled
        ],
    }
    for name, content in {**files, "intents.yaml": index}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(yaml.safe_dump(content))
    return folder
