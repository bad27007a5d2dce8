"""Time a round trip to each server of `slu serve` on loopback, beside the same work in process."""

import argparse
import json
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))  # a script sees its own folder, not the package `bench`

from wyoming.asr import Transcript
from wyoming.event import read_event, write_event

from bench.inputs import WARM_UP_CALLS, of_length, own_sentences
from bench.timing import Table, interleave
from runtime import SLUEngine
from runtime.model_file import BUNDLED_MODEL
from runtime.servers.address import LOOPBACK

CALLS_BY_LENGTH = {4: 300, 12: 300, 120: 100, 1200: 25}


def measure(engine: SLUEngine, wyoming_port: int, http_port: int) -> Table:
    def over_wyoming(text: str) -> object:
        with socket.create_connection((LOOPBACK, wyoming_port)) as client, client.makefile("rwb") as stream:
            write_event(Transcript(text).event(), stream)  # type: ignore[arg-type]
            return read_event(stream)  # type: ignore[arg-type]

    def over_http(text: str) -> object:
        connection.request("POST", "/model/parse", json.dumps({"text": text}).encode())
        return json.load(connection.getresponse())

    connection = HTTPConnection(LOOPBACK, http_port)
    calls = {
        "in process, values read": lambda text: engine.parse(text).to_dict(),
        "Wyoming, new connection": over_wyoming,
        "HTTP, kept connection": over_http,
    }
    sentences = own_sentences()
    table = Table("Round trip in microseconds, by words")
    for length, count in CALLS_BY_LENGTH.items():
        texts = [" ".join(words) for words in of_length(sentences, length, count)]
        table.add(str(length), interleave(calls, texts, texts[:WARM_UP_CALLS]))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=BUNDLED_MODEL, help="default: the bundled model")
    model = parser.parse_args().model
    engine = SLUEngine(model)
    command: list[str | Path] = [Path(sys.executable).with_name("slu"), "serve", "--model", model]
    command += ["--wyoming", "0", "--http", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr is not None
        try:
            print(measure(engine, *(int(server.stderr.readline().rpartition(":")[2]) for _ in range(2))))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
