import copy
import math
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ejecta

NOTHING, LEFT, FORWARD, FIRE, HYPERSPACE = 0, 1, 3, 9, 18
OWN, SLOT, UNIT = 9, 6, 400


def sandbox(rules=None, **options):
    """The ship starts at (800, 450), pointing up."""
    env = gym.make("Ejecta-v0", rules={"mode": "sandbox", **(rules or {})}, **options)
    return env, env.reset(seed=0)[0]


def play(env, steps):
    return [env.step(step % 19)[0].tobytes() for step in range(steps)]


@pytest.mark.parametrize("actions", ["discrete", "continuous"])
def test_gymnasiums_checker_passes(actions):
    check_env(gym.make("Ejecta-v0", actions=actions).unwrapped)


def test_a_seed_fixes_this_game_and_the_next():
    def two_games(seed):
        env = gym.make("Ejecta-v0")
        env.reset(seed=seed)
        first = play(env, 50)
        env.reset()
        return first, play(env, 50)

    assert two_games(1) == two_games(1) != two_games(2)
    assert two_games(1)[0] != two_games(1)[1]


def test_things_are_seen_in_the_ships_frame_nearest_first():
    far = {"pos": [800, 750], "radius": 40}
    near = {"pos": [600, 450], "vel": [0, 40], "radius": 20}
    _, seen = sandbox({"place.rock": [far, near]})
    assert seen[:OWN] == pytest.approx([1, 0, 0, 0, 1, 3, 0, 0, 3], abs=1e-6)
    expected = [[1, 0, 0.5, 0.1, 0, 0.05], [1, 0.75, 0, 0, 0, 0.1], [0] * SLOT]
    assert seen[OWN:].reshape(-1, SLOT)[:3] == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize("arena", [(1600, 900), (400, 300), (4000, 3000)])
def test_the_observation_agrees_with_the_full_state_across_the_seams(arena):
    rules = {"arena": {"width": arena[0], "height": arena[1]}, "ship.lives": 99}
    rules |= {"pursuer.count": 1, "saucer.count": 1}
    env = gym.make("Ejecta-v0", rules=rules, slots={"rocks": 5})
    env.reset(seed=5)
    crossings = 0
    for step in range(500):
        seen = env.step(FORWARD + (LEFT if step % 16 == 0 else 0))[0]
        assert seen in env.observation_space
        state = env.unwrapped.world.state()
        (ship,) = state["ships"]
        nose = np.exp(1j * math.radians(ship["heading"]))
        slots = seen[OWN:].reshape(-1, SLOT)
        for kind, count in [("rocks", 5), ("saucers", 2), ("missiles", 4), ("pursuers", 2)]:
            rows = []
            for thing in state[kind]:
                straight = np.subtract(thing["pos"], ship["pos"])
                way = complex(*map(math.remainder, straight, arena))
                vel = complex(*thing["vel"]) - complex(*ship["vel"])
                radius = thing.get("radius", 12 if kind == "pursuers" else 0)
                at, moving = way / nose / UNIT, vel / nose / UNIT
                row = [1, at.real, at.imag, moving.real, moving.imag, radius / UNIT]
                rows.append((abs(way) - radius, way != complex(*straight), row))
            rows = [row for row in sorted(rows) if row[0] < math.hypot(800, 450)][:count]
            crossings += sum(crosses for _, crosses, _ in rows)
            expected = [row for *_, row in rows] + [[0] * SLOT] * (count - len(rows))
            np.testing.assert_allclose(slots[:count], expected, atol=1e-4)
            slots = slots[count:]
    assert crossings > 50


def test_each_discrete_action_is_the_documented_one():
    for action in range(18):
        env, _ = sandbox(frame_skip=1)
        info = env.step(action)[4]
        ship = env.unwrapped.world.state()["ships"][0]
        assert np.sign(ship["heading"] - 90) == (0, 1, -1)[action % 3]
        assert np.sign(ship["vel"][1]) == (0, 1, -1)[action // 3 % 3]
        assert info["shots"] == action // 9
    env.step(HYPERSPACE)
    assert [event["kind"] for event in env.unwrapped.world.state()["events"]] == ["jump"]


def test_a_point_is_a_hundredth_and_a_death_costs_the_penalty():
    rules = {"ship.lives": 1, "place.rock": [{"pos": [800, 650], "radius": 16}]}
    env, _ = sandbox(rules | {"pursuer.count": 1}, death_penalty=2.5)
    assert env.step(FIRE)[1:4] == (1.0, False, False)
    while (result := env.step(NOTHING))[1] == 0:
        assert not result[3]
    assert result[1:4] == (-2.5, True, False)


def test_a_step_is_four_ticks_and_the_last_is_truncated():
    env, _ = sandbox(max_ticks=6)
    steps = [env.step(NOTHING) for _ in range(2)]
    assert [(info["tick"], truncated) for *_, truncated, info in steps] == [(4, False), (6, True)]


def test_a_restored_or_copied_world_has_the_same_future():
    env = gym.make("Ejecta-v0", rules={"pursuer.count": 1, "saucer.count": 1}).unwrapped
    env.reset(seed=3)
    last = play(env, 160)[-1]
    saved, twin = env.world.copy(), copy.deepcopy(env)
    future = play(env, 100)
    assert play(twin, 100) == future
    for _ in range(2):
        assert env.restore(saved)[0].tobytes() == last
        assert play(env, 100) == future


def test_an_environment_is_pickled_without_its_config_file(tmp_path):
    config = tmp_path / "rules.toml"
    config.write_text("seed = 12\nrocks.count = 2\nship.lives = 5")
    pickled = pickle.dumps(ejecta.Env(config=config, rules={"ship.lives": np.int64(7)}))
    config.unlink()
    env = pickle.loads(pickled)
    assert env.reset()[1]["lives"] == 7
    assert (env.world.seed, len(env.world.state()["rocks"])) == (12, 2)


def test_a_rock_on_a_corner_is_drawn_in_all_four():
    env, _ = sandbox({"place.rock": [{"pos": [0, 0], "radius": 60}]}, render_mode="rgb_array")
    frame = env.render()
    assert (frame.shape, frame.dtype) == ((450, 800, 3), np.uint8)
    ends = (slice(32), slice(-32, None))
    assert all(frame[rows, columns].any() for rows in ends for columns in ends)
    assert frame[225 - 8, 399:401].any(), "the nose points up"
    assert not frame[50:200].any()


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"rules": {"rocks.cuont": 3}}, ValueError, "rocks.count"),
        ({"rules": {"ship.lives": -1}}, ValueError, "ship.lives"),
        ({"rules": {"laser.range": math.nan}}, ValueError, "laser.range"),
        ({"rules": "classic"}, TypeError, "mapping"),
        ({"config": "missing.toml"}, FileNotFoundError, "missing.toml"),
        ({"frame_skip": 0}, ValueError, "frame_skip"),
        ({"frame_skip": 1.5}, TypeError, "frame_skip"),
        ({"slots": {"rock": 1}}, ValueError, "rocks"),
        ({"slots": 3}, TypeError, "slots"),
        ({"death_penalty": "high"}, TypeError, "death_penalty"),
        ({"actions": "box"}, ValueError, "continuous"),
        ({"render_mode": "human"}, ValueError, "rgb_array"),
        ({"version": 2}, ValueError, "version"),
        ({"slots": {"impactors": 1}}, ValueError, "impactors"),
        ({"autopilots": "ace"}, TypeError, "list"),
        ({"autopilots": ["best"]}, ValueError, "novice"),
        ({"frameskip": 2}, TypeError, "frameskip.*frame_skip"),
    ],
)
def test_a_bad_option_is_named(options, error, cause):
    with pytest.raises(error, match=cause):
        ejecta.Env(**options)


@pytest.mark.parametrize(
    ("actions", "action"),
    [("discrete", bad) for bad in (-1, 19, 1.5, None, "fire", [1, 2])]
    + [("continuous", bad) for bad in (1, [0, 0, 0], [math.nan, 0, 0, 0], ["a"] * 4)],
)
def test_a_bad_action_is_refused_and_changes_nothing(actions, action):
    env = sandbox(actions=actions)[0].unwrapped
    with pytest.raises(ValueError, match="action|expected"):
        env.step(action)
    assert env.world.state()["tick"] == 0


def test_a_step_needs_a_reset():
    with pytest.raises(gym.error.ResetNeeded):
        ejecta.Env().step(NOTHING)


def test_only_a_world_can_be_restored():
    with pytest.raises(TypeError, match="World"):
        ejecta.Env().restore({"tick": 0})
