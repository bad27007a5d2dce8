"""The layer over a tagger that was trained from Home Assistant's sentence templates.

text -> home (names become stand-ins) -> tagger -> fit (is it near one template?) -> Result
"""
