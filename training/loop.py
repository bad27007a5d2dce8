"""The training loop of every family: seeded, resumable, and keeping the epoch that scores best on dev."""

import io
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from tqdm import tqdm

from runtime.files import write_whole
from runtime.model_file import ModelFile

from .run import Run

SCORED_FROM = 0.6  # of the epochs. While the learning rate is higher, none is the best.


@dataclass(frozen=True)
class Schedule:
    """AdamW, with a short warm-up and then linear decay."""

    epochs: int
    learning_rate: float
    weight_decay: float = 0.01
    warm_up: float = 0.03
    gradient_limit: float = 5.0
    # The share of the rate for parameters whose names start so, such as pretrained ones.
    shares: tuple[tuple[str, float], ...] = ()

    def rate_at(self, progress: float) -> float:
        return self.learning_rate * min(progress / self.warm_up, 1 - progress)


class Learner(Protocol):
    schedule: Schedule

    @property
    def network(self) -> nn.Module: ...

    def batches(self, rng: random.Random) -> Sequence[Any]:
        """One epoch, augmented and shuffled with `rng`."""

    def loss(self, batch: Any) -> Tensor: ...

    def dev_score(self) -> float | None:
        """Higher is better. None without a dev split: the last epoch is kept."""

    def model_file(self) -> ModelFile:
        """The network as it stands, in floats."""


def fit(learner: Learner, run: Run, seed: int) -> None:
    """Train, from the run's checkpoint if it has one. Leaves the best epoch's weights in `learner.network`."""
    network, schedule = learner.network, learner.schedule
    trained = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    optimiser = _optimiser(trained, schedule)
    state: dict[str, Any] = {"epochs": 0, "best_score": -math.inf}
    if run.checkpoint.exists():
        state = torch.load(run.checkpoint, weights_only=True)
        network.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
    epochs = range(state["epochs"], schedule.epochs)
    with tqdm(epochs, "training", initial=epochs.start, total=epochs.stop, unit="epoch") as progress:
        for epoch in progress:
            with _flushing_denormals():
                loss = _train_epoch(learner, optimiser, epoch, seed)
            network.eval()
            score = learner.dev_score() if epoch + 1 >= SCORED_FROM * schedule.epochs else None
            weights = {name: parameter.detach().clone() for name, parameter in trained.items()}
            if score is None or score >= state["best_score"]:
                state |= {"best": weights, "best_score": -math.inf if score is None else score}
            state |= {"epochs": epoch + 1, "weights": weights, "optimiser": optimiser.state_dict()}
            torch.save(state, checkpoint := io.BytesIO())
            write_whole(run.checkpoint, checkpoint.getvalue())
            shown = "" if score is None else f", dev {score:.2f}, best {state['best_score']:.2f}"
            progress.set_postfix_str(f"loss {loss:.3f}{shown}", refresh=False)
    network.load_state_dict(state["best"], strict=False)
    network.eval()


def mixed_precision() -> torch.autocast:
    """bfloat16 where the processor has it, which about halves the time."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


@contextmanager
def _flushing_denormals() -> Iterator[None]:
    """They slow a processor many times over. The setting is the thread's, so the caller gets it back."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _optimiser(trained: Mapping[str, nn.Parameter], schedule: Schedule) -> torch.optim.Optimizer:
    by_share = defaultdict(list)
    for name, parameter in trained.items():
        by_share[next((share for start, share in schedule.shares if name.startswith(start)), 1.0)].append(parameter)
    groups = [{"params": parameters, "share": share} for share, parameters in by_share.items()]
    return torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)


def _train_epoch(learner: Learner, optimiser: torch.optim.Optimizer, epoch: int, seed: int) -> float:
    # Seeded afresh, so that a resumed run continues exactly as an unbroken one.
    rng = random.Random(f"{seed}/{epoch}")
    torch.manual_seed(rng.getrandbits(63))
    learner.network.train()
    schedule, batches, losses = learner.schedule, learner.batches(rng), []
    trained = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    for step, batch in enumerate(batches):
        rate = schedule.rate_at((epoch + (step + 0.5) / len(batches)) / schedule.epochs)
        for group in optimiser.param_groups:
            group["lr"] = rate * group.get("share", 1.0)
        optimiser.zero_grad()
        loss = learner.loss(batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained, schedule.gradient_limit, foreach=True)
        optimiser.step()
        losses.append(loss.detach())  # reading it would wait for a GPU
    return torch.stack(losses).mean().item()
