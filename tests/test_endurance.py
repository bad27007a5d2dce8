"""What a process that runs for a year relies on: no stray access, flat memory, and refusals that cost little."""

import gzip
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from runtime import SLUEngine, model_file

from .support import ROOT, run, slu

MEMORY_CAP, SECONDS_CAP = 1 << 30, 60


def test_no_file_or_text_takes_a_kernel_out_of_bounds():
    done = run(sys.executable, "-m", "tests.guard_pages", 100, cwd=ROOT)
    assert done.returncode == 0, done.stderr[-2000:]
    assert int(done.stdout) > 300


def test_the_guard_pages_catch_an_array_four_bytes_short():
    assert run(sys.executable, "-m", "tests.guard_pages", 10, 4, cwd=ROOT).returncode == -signal.SIGSEGV


def test_memory_stays_flat():
    done = run(sys.executable, "bench/soak.py", "--parses", 60_000, "--loads", 40, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def capped():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # NumPy reserves addresses for each core
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def sparse(path):
    with path.open("wb") as file:
        file.truncate(model_file.MAX_FILE_BYTES + 1)


def packed(path):
    path.write_bytes(gzip.compress(bytes(1 << 20)) * 4000)


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
RULES = "".join(f"  r{n + 1}: (<r{n}>|<r{n}> x)\n" for n in range(24))
TEMPLATES = f"language: en\nexpansion_rules:\n  r0: a\n{RULES}intents:\n  A:\n    data:\n    - sentences: [<r24>]\n"
HOME = ROOT / "tests" / "stored" / "tagger-1.slu"
PAST_A_LIMIT = {
    "model.slu": (sparse, ["parse", "hi", "--model"], "a model has at most"),
    "data.csv.gz": (packed, ["eval", HOME], "the limit for one file"),
    "aliases.yml": (ALIASES, ["eval", HOME], "aliases stand for more"),
    "deep.yml": ("nlu: " + "[" * 100, ["eval", HOME], "nested more than"),
    "deep.json": ("[" * 1_000_000, ["eval", HOME], "nests too deeply"),
    "templates.yaml": (TEMPLATES, ["eval", HOME], "10,000"),
    "long.csv": ("text,intent\n" + "on " * 5_000_000 + ",a\n", ["eval", HOME], "line 2"),
    "values.yml": (
        "room:\n" + "".join(f"- {n}\n" for n in range(500_001)),
        ["parse", "hi", "--model", HOME, "--values"],
        "the limit",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, name):
    content, arguments, cause = PAST_A_LIMIT[name]
    content(tmp_path / name) if callable(content) else (tmp_path / name).write_text(content)
    done = slu(*arguments, tmp_path / name, preexec_fn=capped)
    assert (done.returncode, done.stderr[:6]) == (1, "error:"), done.stderr[-2000:]
    assert cause in done.stderr


def test_an_endless_line_is_refused_and_the_next_one_answered():
    feed = "import sys\nfor _ in range(600): sys.stdout.write('a' * 2**20)\nprint('\\nplay some jazz')"
    with subprocess.Popen([sys.executable, "-c", feed], stdout=subprocess.PIPE) as source:
        command = [Path(sys.executable).with_name("slu"), "parse"]
        done = subprocess.run(command, stdin=source.stdout, capture_output=True, text=True, preexec_fn=capped)
    assert "line 1" in done.stderr, done.stderr
    assert done.stdout.startswith("not understood\nplay_music")


def test_training_killed_again_and_again_keeps_the_old_model_and_ends_on_the_same_file(tmp_path):
    pytest.importorskip("torch")
    command = ["train", ROOT / "examples" / "home", "--preset", "paper", "--epochs", "4", "-o", "home.slu"]
    for folder in ("unbroken", "killed"):
        (tmp_path / folder).mkdir()
    assert slu(*command, cwd=tmp_path / "unbroken").returncode == 0
    (output := tmp_path / "killed" / "home.slu").write_bytes(HOME.read_bytes())
    whole = HOME.read_bytes(), (tmp_path / "unbroken" / "home.slu").read_bytes()
    for awaited in ("runs/*/checkpoint.pt", "runs/*/float.slu"):
        with subprocess.Popen([Path(sys.executable).with_name("slu"), *command], cwd=output.parent) as training:
            while training.poll() is None and not any(output.parent.glob(awaited)):
                time.sleep(0.005)
            training.kill()
        assert training.returncode == -signal.SIGKILL
        assert output.read_bytes() in whole
    assert "resuming" in slu(*command, cwd=output.parent).stderr
    assert output.read_bytes() == whole[1]


def test_a_forked_worker_parses_batches():
    engine, texts = SLUEngine(), ["play some jazz"] * 1000
    expected = engine.parse_batch(texts)
    if (child := os.fork()) == 0:
        signal.alarm(SECONDS_CAP)
        os._exit(engine.parse_batch(texts) != expected)
    assert os.waitpid(child, 0)[1] == 0
