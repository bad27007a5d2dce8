"""Helpers for tests."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def run(*command, stdin=b"", **options):
    done = subprocess.run([str(part) for part in command], input=stdin, capture_output=True, check=False, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def slu(*arguments, **options):
    return run(Path(sys.executable).with_name("slu"), *arguments, **options)
