"""Trains a linear policy to fly, with an evolution strategy and NumPy alone.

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

SLOTS = {"rocks": 3, "saucers": 1, "missiles": 1, "pursuers": 0, "ships": 0}
OPTIONS: ejecta.Options = {
    "rules": {"pursuer.count": 0},
    "actions": "continuous",
    "slots": SLOTS,
    "death_penalty": 5,
}
OWN_VALUES, SLOT_VALUES = 9, 6
INPUTS = 3 + 7 * sum(SLOTS.values())
OUTPUTS = 3
WEIGHTS = INPUTS * OUTPUTS

POPULATION = 128
NOISE = 0.3
LEARNING_RATE = 0.3
FIRST_TRAINING_SEED = 1_000_000
STEPS_PER_SECOND = 15


def features(observations: Array) -> Array:
    """The ship's velocity, and of each thing its bearing, its nearness and how it moves."""
    slots = observations[:, OWN_VALUES:].reshape(len(observations), -1, SLOT_VALUES)
    present, x, y, vx, vy, _ = slots.transpose(2, 0, 1)
    distance = np.hypot(x, y) + 1e-6
    ahead, left, near = x / distance, y / distance, present * np.exp(-4 * distance)
    own = [np.ones((len(observations), 1), np.float32), 2 * observations[:, 1:3]]
    return np.hstack([*own, ahead, left, near, 2 * near * ahead, 2 * near * left, vx, vy])


def act(weights: Array, observations: Array) -> Array:
    """An action for each row of weights and its observation. Hyperspace is never pressed."""
    actions = np.zeros((len(weights), OUTPUTS + 1))
    matrices = weights.reshape(-1, INPUTS, OUTPUTS)
    actions[:, :OUTPUTS] = np.tanh(features(observations)[:, None] @ matrices)[:, 0]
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
    weights = np.zeros(WEIGHTS, np.float32)
    for generation in range(1, generations + 1):
        # Opposite nudges play the same game, so luck cancels in their difference.
        nudges = dice.normal(0, NOISE, (POPULATION // 2, WEIGHTS)).astype(np.float32)
        seeds = dice.integers(FIRST_TRAINING_SEED, 2**32, len(nudges)).tolist() * 2
        rewards = fitness(envs, weights + np.concatenate([nudges, -nudges]), seeds, seconds)
        gains = np.subtract(*rewards.reshape(2, -1))
        weights += LEARNING_RATE * (gains @ nudges) / (np.linalg.norm(gains) + 1e-9)
        if generation % 10 == 0:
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
    parser = argparse.ArgumentParser(description="Trains a linear policy to fly.")
    parser.add_argument("file", help="where the weights are kept, such as policy.npy")
    parser.add_argument("--fly", action="store_true", help="load them, and answer --exec")
    parser.add_argument("--generations", type=int, default=150)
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
