"""Trains Ejecta-v1 with Stable-Baselines3's PPO, on one core.

python3 ppo.py policy.zip         train, play whole games, and save
python3 ppo.py policy.zip --fly   be a program for --exec
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO

import ejecta

WORLDS = 256
# Training counts its worlds' seeds up from here, far from those of the games that judge it.
FIRST_TRAINING_SEED = 1_000_000


def train(seconds: float, seed: int) -> PPO:
    """Stops once this process has used `seconds` of CPU."""
    model = PPO(
        "MlpPolicy",
        ejecta.sb3_vec_env(WORLDS),
        n_steps=32,
        batch_size=1024,
        n_epochs=4,
        # It falls to nothing as the time runs out, so that the last update cannot spoil the policy.
        learning_rate=lambda _: 3e-3 * max(1 - time.process_time() / seconds, 0),
        seed=FIRST_TRAINING_SEED + seed * WORLDS,
        device="cpu",
    )
    return model.learn(2**62, callback=lambda *_: time.process_time() < seconds)


def as_policy(model: PPO) -> Callable[[Any], Any]:
    return lambda observation: model.predict(observation, deterministic=True)[0]


def scores(model: PPO, games: int) -> Any:
    """Of one whole game in each world, on the seeds from 0."""
    envs = ejecta.VectorEnv(games, version=1)
    observations, _ = envs.reset(seed=0)
    final, playing = np.zeros(games), np.ones(games, bool)
    while playing.any():
        observations, _, terminated, truncated, infos = envs.step(as_policy(model)(observations))
        final[playing] = infos["score"][playing]
        playing &= ~(terminated | truncated)
    return final


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains Ejecta-v1 with PPO.")
    parser.add_argument("file", help="where the model is kept, such as policy.zip")
    parser.add_argument("--fly", action="store_true", help="load it, and answer --exec")
    parser.add_argument("--seconds", type=float, default=120, help="of CPU, start-up included")
    parser.add_argument("--games", type=int, default=100, help="to judge it by")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    if args.fly:
        ejecta.answer_exec(as_policy(PPO.load(args.file, device="cpu")), version=1)
        return
    model = train(args.seconds, args.seed)
    print(f"trained for {model.num_timesteps} steps in {time.process_time():.0f} s of CPU")
    model.save(args.file)
    final = scores(model, args.games)
    margin = 1.96 * final.std(ddof=1) / np.sqrt(len(final))
    print(f"mean score {final.mean():.0f} +- {margin:.0f}, median {np.median(final):.0f}")


if __name__ == "__main__":
    main()
