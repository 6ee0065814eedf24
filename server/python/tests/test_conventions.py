"""What users of CartPole expect. Where it can, each test holds CartPole to the same rule."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import ejecta

MAKERS = {
    "single": lambda name, **options: gym.make(name, **options),
    "vector": lambda name, **options: gym.make_vec(name, 3, **options),
}
each_kind = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
with_cartpole = pytest.mark.parametrize("name", ["CartPole-v1", "Ejecta-v0"])


def same(first, second):
    return data_equivalence(first, second, exact=True)


@pytest.mark.parametrize("mode", ["sync", "async", "vector_entry_point"])
def test_a_vector_counts_up_from_the_configs_seed(mode):
    envs = gym.make_vec("Ejecta-v0", 3, mode, rules={"seed": 12})
    expected = np.array([ejecta.Env().reset(seed=seed)[0] for seed in (12, 13, 14)])
    assert same(envs.reset()[0], expected)
    envs.close()


@each_kind
@with_cartpole
def test_a_generator_that_is_set_decides_the_next_game(make, name):
    def game(seed, dice):
        env = make(name)
        env.reset(seed=seed)
        env.np_random = np.random.default_rng(dice)
        return env.reset()[0].tobytes()

    assert game(1, dice=5) == game(2, dice=5) != game(1, dice=6)


@each_kind
@pytest.mark.parametrize(
    ("name", "options"),
    [("CartPole-v1", {}), ("Ejecta-v0", {}), ("Ejecta-v0", {"rules": {"seed": 3}})],
)
def test_the_seed_that_is_reported_plays_the_game_again(make, name, options):
    env = make(name, **options)
    first = env.reset()[0].copy()
    assert same(env.reset(seed=env.np_random_seed)[0], first)


@each_kind
def test_a_limit_of_minus_one_is_no_limit(make):
    env = make("Ejecta-v0", max_episode_steps=-1)
    env.reset(seed=0)
    assert not np.any(env.step(env.action_space.sample())[3])


def test_a_last_step_that_terminates_is_truncated_too():
    rock = {"pos": [800, 650], "radius": 16}
    rules = {"mode": "classic", "rocks.count": 0, "pursuer.count": 0, "place.rock": [rock]}
    for mode in ("sync", "vector_entry_point"):
        envs = gym.make_vec("Ejecta-v0", 1, mode, rules=rules, max_episode_steps=1)
        envs.reset(seed=0)
        assert np.all(envs.step(np.array([9]))[2:4]), mode


@pytest.mark.parametrize("mode", ["sync", "vector_entry_point"])
def test_a_masked_reset_marks_only_the_infos_of_those_that_it_reset(mode):
    envs = gym.make_vec("Ejecta-v0", 3, mode)
    for mask in ([True, True, True], [False, True, False]):
        infos = envs.reset(options={"reset_mask": np.array(mask)})[1]
        assert list(infos["_score"]) == list(infos["_tick"]) == mask


@pytest.mark.parametrize("kind", [ejecta.Env, ejecta.VectorEnv, ejecta.ParallelEnv])
def test_what_is_ignored_is_warned_of(kind):
    env = kind()
    with pytest.warns(UserWarning, match="ignores.*'lives'"):
        env.reset(options={"lives": 9})
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None


def test_a_step_after_the_end_is_warned_of():
    env = ejecta.Env(max_ticks=1)
    env.reset()
    env.step(0)
    with pytest.warns(UserWarning, match="reset"):
        env.step(0)


@each_kind
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("actions", ["discrete", "continuous"])
def test_a_pickle_has_the_same_future_at_any_time(make, clone, actions):
    env = clone(make("Ejecta-v0", actions=actions, rules={"pursuer.count": 1}, max_ticks=150))
    env.reset(seed=4)
    env.action_space.seed(0)
    for _ in range(6):
        twin = clone(env)
        for _ in range(15):
            action = env.action_space.sample()
            assert same(result := env.step(action), twin.step(action))
            if result[2] is True or result[3] is True:
                assert same(env.reset(), twin.reset())
        env = twin


def test_a_world_is_pickled_wherever_it_has_been():
    world = ejecta.World(seed=1, max_ticks=420)
    world.step({"thrust": 0.333, "fire": True}, ticks=9)
    envs = ejecta.VectorEnv(2, actions="continuous", frame_skip=1)
    envs.reset(seed=0)
    envs.restore([None, world])
    for half in range(-205, 205):
        envs.step([[half / 200, -half / 200, 1e-9, -1]] * 2)
    for index in range(2):
        played = envs.copy_world(index)
        twin = pickle.loads(pickle.dumps(played))
        assert twin.state() == played.state()
    twin.step({})
    assert twin.over


def test_a_crew_is_pickled_in_play():
    env = ejecta.parallel_env()
    env.reset(seed=1)
    actions = {"pilot_0": 4, "pilot_1": 11}
    env.step(actions)
    assert same(pickle.loads(pickle.dumps(env)).step(actions), env.step(actions))


def test_a_pickle_that_plays_out_differently_is_refused():
    world = ejecta.World()
    altered = pickle.dumps(world).replace(world.summary()["digest"].encode(), b"0" * 16)
    with pytest.raises(ValueError, match="version"):
        pickle.loads(altered)
