"""The servers behind `slu serve`: Wyoming for Home Assistant, and HTTP for Rasa clients and the live page."""
