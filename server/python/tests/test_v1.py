"""`Ejecta-v1`, and its form for Stable-Baselines3."""

import math
import runpy
import sys
import time
import types

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ejecta

OWN, SLOT, IN_SIGHTS, FIRE = 12, 9, 6, 9


def test_gymnasiums_checker_passes():
    env = gym.make("Ejecta-v1").unwrapped
    check_env(env)
    assert env.observation_space.shape == (102,)


def test_a_thing_is_seen_by_its_bearing_nearest_first():
    ahead = {"pos": [800, 750], "vel": [0, -50], "radius": 32}
    left = {"pos": [600, 450], "vel": [0, 40], "radius": 16}
    env = gym.make("Ejecta-v1", rules={"mode": "sandbox", "place.rock": [ahead, left]})
    seen, _ = env.reset(seed=0)
    assert seen[:OWN] == pytest.approx([1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0])
    expected = [
        [1, 0, 1, 1, math.exp(-184 / 150), 0, -0.4, 0.25, 0],
        [1, 1, 0, 0, math.exp(-268 / 150), 0.5, 0, 0.5, 0],
        [0] * SLOT,
    ]
    assert seen[OWN:].reshape(-1, SLOT)[:3] == pytest.approx(np.array(expected), abs=1e-6)


def test_a_shot_hits_when_something_is_in_the_sights():
    env = ejecta.Env(version=1, frame_skip=15, rules={"rocks.refill": True, "ship.lives": 99})
    seen, info = env.reset(seed=2)
    outcomes = []
    while len(outcomes) < 200:
        after, *_, now = env.step(FIRE)
        if now["shots"] > info["shots"] and seen[0]:
            outcomes.append((bool(seen[IN_SIGHTS]), now["hits"] > info["hits"]))
        seen, *_, info = env.step(1)
    assert outcomes.count((True, False)) == 0
    assert outcomes.count((True, True)) > 4 * outcomes.count((False, True))


@pytest.fixture
def bare_vec_env(monkeypatch):
    """Stands in for Stable-Baselines3's base class, so that the test needs no torch."""

    class VecEnv:
        def __init__(self, num_envs, observation_space, action_space):
            self.num_envs, self._seeds = num_envs, [5, 6, 7]

        def _reset_seeds(self):
            self._seeds = [None] * self.num_envs

    module = types.SimpleNamespace(VecEnv=VecEnv)
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", module)
    sys.modules.pop("ejecta._sb3", None)
    yield
    sys.modules.pop("ejecta._sb3", None)


@pytest.mark.usefixtures("bare_vec_env")
def test_the_sb3_form_resets_in_the_step_that_ends_a_game():
    options = {"rules": {"mode": "classic"}, "max_ticks": 360}
    envs = ejecta.sb3_vec_env(3, **options)
    singles = [ejecta.Env(version=1, **options) for _ in range(3)]
    assert (envs.reset() == [env.reset(seed=5 + n)[0] for n, env in enumerate(singles)]).all()
    ends, returns = set(), np.zeros(3)
    for actions in np.random.default_rng(0).integers(19, size=(400, 3)):
        envs.step_async(actions)
        for n, (seen, reward, ended, info) in enumerate(zip(*envs.step_wait(), strict=True)):
            expected, earned, terminated, truncated, own = singles[n].step(actions[n])
            returns[n] += earned
            assert (reward, ended) == (pytest.approx(earned), terminated or truncated)
            if ended:
                assert (info.pop("terminal_observation") == expected).all()
                assert info.pop("TimeLimit.truncated") == truncated
                assert info.pop("episode") == {"r": returns[n], "l": math.ceil(own["tick"] / 4)}
                ends.add(truncated)
                expected, returns[n] = singles[n].reset()[0], 0
            assert (seen == expected).all()
            assert info == own
    assert ends == {False, True}


def test_a_missing_sb3_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", None)
    monkeypatch.delitem(sys.modules, "ejecta._sb3", raising=False)
    with pytest.raises(ImportError, match="`sb3` extra"):
        ejecta.sb3_vec_env()


@pytest.mark.sb3
def test_a_short_run_of_the_ppo_example_beats_a_random_policy(repository):
    example = runpy.run_path(str(repository / "server/python/examples/ppo.py"))
    example["torch"].set_num_threads(1)
    model = example["train"](time.process_time() + 15, seed=0)

    def random_policy(seed):
        dice = np.random.default_rng(seed)
        return lambda _: dice.integers(19)

    chance = np.mean([game.score for game in ejecta.evaluate(random_policy, range(20))])
    assert example["scores"](model, 20).mean() > 2 * chance
