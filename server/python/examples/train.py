"""Trains a small network to fly, with an evolution strategy and NumPy alone.

python3 train.py policy.npy         train, compare with two baselines, and save
python3 train.py policy.npy --fly   be a program for --exec
"""

import argparse
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ejecta

Array = NDArray[Any]
Policy = Callable[[Array], Array]

OPTIONS: ejecta.Options = {
    "actions": "continuous",
    "slots": {"rocks": 3, "saucers": 1, "missiles": 1, "pursuers": 1, "ships": 0},
    "death_penalty": 5,
}
INPUTS, HIDDEN, OUTPUTS = ejecta.Env(**OPTIONS).observation_space.sample().size, 16, 3
WEIGHTS = (INPUTS + OUTPUTS) * HIDDEN
POPULATION = 128
NOISE = 0.1
LEARNING_RATE = 0.25
FIRST_TRAINING_SEED = 1_000_000
STEPS_PER_SECOND = 15

# Offsets are small numbers beside the timers and the count of lives, so they are scaled up.
SCALE = np.array([1, 4, 4, 0, 0, 0.3, 0, 0, 0] + [1, 4, 4, 4, 4, 4] * 6, np.float32)


def act(weights: Array, observations: Array) -> Array:
    """An action for each row of weights and its observation. Hyperspace is never pressed."""
    first = weights[:, : INPUTS * HIDDEN].reshape(-1, INPUTS, HIDDEN)
    second = weights[:, INPUTS * HIDDEN :].reshape(-1, HIDDEN, OUTPUTS)
    actions = np.zeros((len(weights), OUTPUTS + 1))
    actions[:, :OUTPUTS] = np.tanh(np.tanh((observations * SCALE)[:, None] @ first) @ second)[:, 0]
    return actions


def as_policy(weights: Array) -> Policy:
    return lambda observation: act(weights[None], observation[None])[0]


def fitness(envs: ejecta.VectorEnv, crowd: Array, seeds: list[int], seconds: int) -> Array:
    """Each candidate's reward in one game."""
    observations, _ = envs.reset(seed=seeds)
    total, playing = np.zeros(len(crowd)), np.ones(len(crowd), bool)
    for _ in range(seconds * STEPS_PER_SECOND):
        observations, rewards, terminated, _, _ = envs.step(act(crowd, observations))
        total += rewards * playing
        playing &= ~terminated
    return total


def train(generations: int, seconds: int = 40, seed: int = 0) -> Array:
    dice = np.random.default_rng(seed)
    envs = ejecta.VectorEnv(POPULATION, **OPTIONS)
    weights = dice.normal(0, NOISE, WEIGHTS).astype(np.float32)
    for generation in range(1, generations + 1):
        # Opposite nudges play the same game, so luck cancels in their difference.
        nudges = dice.normal(0, NOISE, (POPULATION // 2, WEIGHTS)).astype(np.float32)
        seeds = dice.integers(FIRST_TRAINING_SEED, 2**32, len(nudges)).tolist() * 2
        rewards = fitness(envs, weights + np.concatenate([nudges, -nudges]), seeds, seconds)
        gains = np.subtract(*rewards.reshape(2, -1))
        weights += LEARNING_RATE * (gains @ nudges) / (np.linalg.norm(gains) + 1e-9)
        if generation % 25 == 0:
            print(f"generation {generation}: mean reward {rewards.mean():.1f}", file=sys.stderr)
    return weights


def random_policy(seed: int) -> Policy:
    dice = np.random.default_rng(seed)
    return lambda _: np.append(dice.uniform(-1, 1, OUTPUTS), 0)


def compare(weights: Array, games: int) -> None:
    """Whole games, on seeds that training never drew."""
    policies: dict[str, Callable[[int], Policy]] = {
        "random": random_policy,
        "spin and fire": lambda _: lambda _: np.array([0, 1, 1, 0]),
        "trained": lambda _: as_policy(weights),
    }
    for name, make_policy in policies.items():
        scores = [game.score for game in ejecta.evaluate(make_policy, range(games), **OPTIONS)]
        margin = 1.96 * np.std(scores, ddof=1) / np.sqrt(len(scores))
        print(f"{name:14} mean score {np.mean(scores):6.0f} +- {margin:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a small network to fly.")
    parser.add_argument("file", help="where the weights are kept, such as policy.npy")
    parser.add_argument("--fly", action="store_true", help="load them, and answer --exec")
    parser.add_argument("--generations", type=int, default=400)
    parser.add_argument("--games", type=int, default=200, help="for the comparison")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.fly:
        ejecta.answer_exec(as_policy(np.load(args.file)), **OPTIONS)
        return
    weights = train(args.generations, seed=args.seed)
    np.save(args.file, weights)
    print(f"trained in {time.process_time():.0f} s of CPU")
    compare(weights, args.games)


if __name__ == "__main__":
    main()
