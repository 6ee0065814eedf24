"""`hunt`, `campaign` and autopilots, in every kind of environment."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test

import ejecta

HUNT, CAMPAIGN = {"mode": "hunt"}, {"mode": "campaign"}
NOTHING, FORWARD, FIRE = 0, 3, 9
OWN, SLOT, ALARM = 12, 9, 8
IS_PURSUER, IS_POD, EARTH = 7, 8, 10
PURSUER, SHIP, IMPACTOR, POD, PICKUP = 5, 6, 7, 8, 9


def slots(seen):
    return seen[OWN:].reshape(-1, SLOT)


def is_drawn(world, thing, colour, reach):
    x, y = thing["pos"]
    rows, columns = np.nonzero((world.render() == colour).all(axis=2))
    return bool((np.hypot(2 * columns - x, 900 - 2 * rows - y) <= reach + 3).any())


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("rules", [HUNT, CAMPAIGN], ids=str)
@pytest.mark.filterwarnings("ignore:reset ignores the options")
def test_pettingzoos_checker_passes(rules, version):
    env = ejecta.parallel_env(3, rules=rules, version=version, autopilots=["novice"])
    parallel_api_test(env, num_cycles=300)


def chase(seen):
    """Pushes toward the nearest ship, and lunges when it is near."""
    _, ahead, left, _, nearness, *_ = slots(seen)[SHIP]
    return [ahead, left, nearness - 0.3, 0]


def test_a_duel_is_zero_sum_and_each_agent_plays_both_sides():
    env = ejecta.parallel_env(rules=HUNT, version=1, actions="continuous")
    seen, infos = env.reset(seed=1)
    assert not slots(seen["pilot_0"])[PURSUER].any(), "a pursuer does not see itself"
    sides, total, catches = [], 0, 0
    while env.agents:
        side = [infos[name]["pursuer"] for name in env.agents]
        assert side == [seen[name][IS_PURSUER] for name in env.agents]
        sides += [side] * (sides[-1:] != [side])
        actions = {n: chase(seen[n]) if infos[n]["pursuer"] else [0, 0, 0, 0] for n in env.agents}
        seen, rewards, terminations, _, infos = env.step(actions)
        assert rewards["pilot_0"] == -rewards["pilot_1"]
        total += rewards["pilot_0"]
        for event in env.world.state()["events"]:
            if event["kind"] == "death" and event["cause"] == "pursuer":
                catches += 1
                assert rewards[f"pilot_{event['ship'] - 1}"] == pytest.approx(-1, abs=0.02)
    assert (sides, catches) == ([[1, 0], [1, 1], [0, 1]], 2)
    assert all(terminations.values())
    first, second = infos.values()
    lead = first["score"] - second["score"]
    assert total == pytest.approx(lead / 100 - first["deaths"] + second["deaths"])
    assert (first["won"], second["won"]) == (lead > 0, lead < 0)


@pytest.mark.parametrize(("start", "side"), [("pilots", 0), ("pursuers", 1)])
def test_against_an_autopilot_the_rules_choose_the_first_side(start, side):
    env = gym.make("Ejecta-v1", rules=HUNT | {"hunt.start": start}, autopilots=["ace"])
    assert env.reset(seed=0)[1]["pursuer"] == side
    rewards = [env.step(NOTHING)[1] for _ in range(40)]
    assert np.sign(sum(rewards)) == (-1 if side else 1)


@pytest.mark.parametrize("rules", [{}, HUNT, CAMPAIGN], ids=str)
def test_a_vector_with_autopilots_matches_single_environments(rules):
    options = {"rules": rules, "autopilots": ["ace", "novice"], "max_ticks": 400}
    native, reference = (gym.make_vec("Ejecta-v1", 2, how, **options) for how in (None, "sync"))
    assert data_equivalence(native.reset(seed=8), reference.reset(seed=8), exact=True)
    for step in range(190):
        actions = [step % 19] * 2
        assert data_equivalence(native.step(actions), reference.step(actions), exact=True)
    world = pickle.loads(pickle.dumps(native)).copy_world(1)
    assert world.summary() == reference.envs[1].unwrapped.world.summary()
    ships = world.summary()["ships"]
    assert [ship["name"] for ship in ships] == ["ace", "novice", "pilot_0"]
    assert ships[0]["score"] + ships[1]["score"] > 0


def test_only_a_mode_that_has_them_adds_to_info():
    released = {"tick", "wave", "score", "lives", "deaths", "shots", "hits", "won"}
    for rules, added in [({}, set()), (HUNT, {"pursuer"}), (CAMPAIGN, {"earth", "crew_lives"})]:
        assert ejecta.Env(rules=rules).reset()[1].keys() == released | added


def test_an_impactor_is_told_apart_and_drawn_and_strikes_earth():
    wave = {"rocks": 4, "field": 4, "speed": 0.1, "impactors": 20}
    env = ejecta.Env(rules=CAMPAIGN | {"campaign.wave": [wave], "ship.lives": 6}, version=1)
    seen, info = env.reset(seed=1)
    assert (info["earth"], seen[EARTH], slots(seen)[IMPACTOR].any()) == (100, 1, False)
    assert not slots(seen)[:3, ALARM].any()
    while not slots(seen)[IMPACTOR].any():
        seen = env.step(NOTHING)[0]
    (rock,) = (rock for rock in env.world.state()["rocks"] if rock["impact_in"])
    assert 10 / slots(seen)[IMPACTOR, ALARM] - 10 == pytest.approx(rock["impact_in"], abs=1e-3)
    assert is_drawn(env.world, rock, (255, 40, 30), rock["radius"])
    marked = 0
    while not env.world.over:
        seen, _, terminated, _, info = env.step(NOTHING)
        marked += slots(seen)[:3, ALARM].any()
    assert marked > 0
    assert (terminated, info["earth"], info["won"]) == (True, 0, 0)
    assert env.world.summary()["earth"] == 0


def test_a_crew_wins_a_campaign():
    rules = CAMPAIGN | {"campaign.wave": [{"rocks": 2, "impactors": 0}] * 2}
    env = ejecta.Env(rules=rules, autopilots=["ace"])
    env.reset(seed=1)
    while not env.world.over:
        _, _, terminated, _, info = env.step(NOTHING)
    assert (terminated, info["won"], info["wave"], info["earth"]) == (True, 1, 2, 100)


def test_pods_and_pickups_are_seen_and_drawn_and_a_pod_plays_on():
    place = {"place.rock": [{"pos": [0, 0], "radius": 20}]}
    rules = CAMPAIGN | place | {"campaign.wave": [{"rocks": 0, "impactors": 0}]}
    world = ejecta.World(rules, pilots=2)
    seen = world.state()
    seen["ships"][0].update(pos=[200, 450], heading=0, shield=0)
    seen["ships"][1].update(pos=[800, 450], heading=90)
    seen["missiles"] = [{"id": 8, "pos": [150, 450], "vel": [300, 0], "life": 1}]
    saucer = {"id": 9, "pos": [800, 700], "vel": [110, 0], "size": "large", "radius": 22}
    seen["saucers"] = [saucer]
    env = ejecta.parallel_env(version=1, frame_skip=20)
    env.restore(ejecta.World.from_observation({"format": 1, "rules": world.rules}, seen))
    seen, rewards, terminations, *_ = env.step({"pilot_0": NOTHING, "pilot_1": FIRE})
    assert (list(rewards.values()), any(terminations.values())) == ([-1, 2], False)
    assert (seen["pilot_0"][IS_POD], slots(seen["pilot_0"])[POD, 0]) == (1, 0)
    assert slots(seen["pilot_1"])[POD, :3] == pytest.approx([1, 0, 1], abs=1e-3)
    assert slots(seen["pilot_1"])[PICKUP, :2] == pytest.approx([1, 1], abs=1e-2)
    (pod,), (pickup,) = env.world.state()["pods"], env.world.state()["pickups"]
    assert is_drawn(env.world, pod, (90, 230, 255), 8)
    assert is_drawn(env.world, pickup, (200, 120, 255), 14)
    env.step({"pilot_0": FORWARD, "pilot_1": NOTHING})
    assert env.world.state()["pods"][0]["vel"][0] > 30
