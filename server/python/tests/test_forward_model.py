"""`World.from_observation` foretells what an observation decides, and nothing else."""

import math
import pickle

import numpy as np
import pytest

import ejecta

ANSWER = {"thrust": 0.3, "turn": 0.5}
CALM = {"saucer.count": 0, "pursuer.count": 0}


def header(world, **fields):
    return {"format": 1, "seed": world.seed, "rules": world.rules, "you": world.ships[0], **fields}


def model(world, **options):
    return ejecta.World.from_observation(header(world), world.state(), **options)


def assert_close(guessed, real, path="state"):
    if isinstance(real, dict):
        assert guessed.keys() == real.keys(), path
        for key in real.keys() - {"events"}:
            assert_close(guessed[key], real[key], f"{path}.{key}")
    elif isinstance(real, list):
        assert len(guessed) == len(real), path
        for ours, theirs in zip(guessed, real, strict=True):
            assert_close(ours, theirs, path)
    else:
        assert guessed == (pytest.approx(real, abs=0.02) if type(real) is float else real), path


@pytest.mark.parametrize(
    "rules",
    [
        {"mode": "waves", "ship.lives": 99},
        {"mode": "waves", "ship.lives": 99, "arena.width": 3000, "rocks.collisions": "merge"},
        {"mode": "classic", "pursuer.count": 0},
        {"mode": "hunt"},
        {"mode": "campaign", "campaign.start": 6},
        {"mode": "campaign", "campaign.start": 12},
    ],
    ids=str,
)
def test_at_any_moment_it_shows_what_was_observed_and_plays_on(rules):
    world = ejecta.World(rules, seed=3, autopilots=["regular"] * 2, max_ticks=9000)
    while not world.over:
        guessed = model(world, others="novice")
        assert_close(guessed.state(), world.state())
        guessed.step({"fire": True}, ticks=10)
        assert guessed.state()["tick"] > world.state()["tick"]
        world.step({"turn": 1, "fire": True}, ticks=97)
    assert model(world).over == (world.state()["tick"] < 9000)


@pytest.mark.parametrize("seed", range(5))
def test_a_ship_dies_when_the_model_says(seed):
    world = ejecta.World({"mode": "classic", **CALM}, seed=seed)
    world.step({"thrust": 1}, ticks=40)
    guessed = model(world)
    for each in (world, guessed):
        each.step(ANSWER, ticks=3600)
    assert world.summary()["outcome"] == "lost"
    assert_close(guessed.state(), world.state())


def test_it_knows_what_a_shot_hits_but_not_where_the_pieces_go():
    world = ejecta.World({"mode": "sandbox", "place.rock": [{"pos": [800, 650], "radius": 50}]})
    worlds = [world, *(model(world, seed=seed) for seed in (0, 1, 1))]
    for each in worlds:
        each.step({"fire": True})
        assert each.summary()["score"] == 20
    real, first, second, again = (str(each.state()["rocks"]) for each in worlds)
    assert len({real, first, second}) == 3
    assert second == again


def test_the_games_seed_tells_it_nothing():
    def jump(world):
        world.step({"hyperspace": True})
        return world.state()["ships"][0]["pos"]

    world = ejecta.World(seed=7)
    guesses = [
        jump(ejecta.World.from_observation(header(world, seed=told), world.state(), seed=7))
        for told in (7, 8)
    ]
    assert guesses[0] == guesses[1]
    assert math.dist(guesses[0], jump(world)) > 20


def test_a_lunge_that_is_shown_is_flown_in_the_model():
    rules = {"mode": "sandbox", "pursuer.lunge": True, "place.pursuer": [{"pos": [300, 450]}]}
    world = ejecta.World(rules)
    while world.state()["pursuers"][0]["state"] != "winding":
        world.step({})
    guessed = model(world)
    for each in (world, guessed):
        each.step({}, ticks=55)
    assert world.summary()["deaths"] == 1
    assert_close(guessed.state()["pursuers"][0]["pos"], world.state()["pursuers"][0]["pos"])
    assert guessed.summary()["deaths"] == 1


def test_a_hunt_goes_on_with_the_same_sides_and_turns():
    world = ejecta.World({"mode": "hunt"}, pilots=4, seed=2)
    idle = [{}] * 4
    while world.state()["wave"] < 2:
        world.step(*idle, ticks=60)
    guessed = model(world, ships=world.ships)
    for each in (world, guessed):
        while not each.over:
            each.step(*idle, ticks=600)
    turns = [[it["first_pursuers"] for it in w.summary()["rounds"]] for w in (world, guessed)]
    assert turns[0][1:] == turns[1] == [[2], [3], [4]]


def test_other_ships_drift_or_are_flown_and_placed_ones_hold_their_keys():
    placed = {"place.ship": [{"pos": [100, 100], "hold": ["left"]}]}
    world = ejecta.World(CALM | placed, pilots=2)
    for others, moves in [(None, False), ("ace", True)]:
        guessed = model(world, others=others)
        guessed.step({}, ticks=40)
        held, own, other = (ship["heading"] for ship in guessed.state()["ships"])
        assert (held, own, other != 90) == (pytest.approx(150), 90, moves)


def test_a_model_is_pickled_and_flown_by_an_environment():
    guessed = model(ejecta.World(seed=4), seed=5)
    guessed.step({"turn": 1, "fire": True}, ticks=200)
    assert pickle.loads(pickle.dumps(guessed)).state() == guessed.state()
    env = ejecta.Env(version=1)
    env.restore(guessed)
    assert env.step(0)[4]["tick"] == 204


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda seen: seen.pop("rocks"), "missing field `rocks`"),
        (lambda seen: seen.update(wave=0), "wave"),
        (lambda seen: seen.update(wave=13), "wave"),
        (lambda seen: seen.update(tick=2**63), "tick"),
        (lambda seen: seen.pop("earth"), "earth"),
        (lambda seen: seen.update(ships=[]), "no ship 1"),
        (lambda seen: seen["rocks"].reverse(), "out of order"),
        (lambda seen: seen["rocks"][0].update(outline=[]), "outline"),
        (lambda seen: seen["rocks"][0].update(radius=-1), "radius"),
        (lambda seen: seen["rocks"][0].update(vel=[1e300, 0]), "too fast"),
        (lambda seen: seen["ships"][0].update(pos=[np.nan, 0]), "Out of range"),
        (lambda seen: seen["ships"][0].update(lives=0), "lives"),
    ],
)
def test_an_impossible_observation_is_refused(spoil, cause):
    world = ejecta.World({"mode": "campaign"})
    spoil(seen := world.state())
    with pytest.raises(ValueError, match=cause):
        ejecta.World.from_observation(header(world), seen)


def test_wrong_arguments_are_named():
    world = ejecta.World()
    with pytest.raises(ValueError, match="header"):
        ejecta.World.from_observation(world.state(), header(world))
    with pytest.raises(ValueError, match="different"):
        model(world, ships=[1, 1])
    with pytest.raises(ValueError, match="novice"):
        model(world, others="best")
