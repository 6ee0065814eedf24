"""The package against the real `ejecta-server`, and the examples of the docs."""

import json
import re
import shlex
import sys

import numpy as np
import pytest

import ejecta

CROWD = """
ship.lives = 99
place.ship = [{pos = [700, 400]}]
place.saucer = [{pos = [100, 100]}]
place.pursuer = [{pos = [1500, 800]}]
"""
WITNESS = """
import numpy as np
import ejecta

heard = []
ejecta.answer_exec(lambda seen: heard.append(seen) or len(heard) % 19)
np.save("heard.npy", heard)
"""


def test_a_world_is_the_one_that_sim_plays(shell):
    answer = {"thrust": 0.25, "turn": -0.5, "fire": True}
    bot = f"read h; while read o; do echo '{json.dumps(answer)}'; done"
    flags = f"--exec {shlex.quote(shlex.join(['sh', '-c', bot]))} --ticks 300 --trace -"
    output = shell(f"ejecta-server sim --mode classic --seed 4 {flags}")
    header, *trace, summary = map(json.loads, output.splitlines())

    world = ejecta.World({"mode": "classic"}, seed=4, max_ticks=300)
    assert world.rules == header["rules"]
    for line in trace:
        line["ships"][0]["name"] = "pilot_0"
        line.pop("answers", None)
        assert world.state() == line
        world.step(answer)
    assert world.over
    summary["ships"][0]["name"] = "pilot_0"
    assert world.summary() == summary


def test_in_a_hunt_a_pursuer_goes_by_steer_or_as_the_arrow_keys_would_send_it():
    world = ejecta.World({"mode": "hunt", "rocks.count": 1}, pilots=2, seed=1)
    world.step({}, {}, ticks=190)
    keys = world.copy()
    world.step(*[{"steer": [-3, 4]}] * 2, ticks=10)
    keys.step(*[{"turn": 0.6, "thrust": 0.8}] * 2, ticks=10)
    x, y = world.state()["pursuers"][0]["vel"]
    assert y > 40
    assert x == pytest.approx(-0.75 * y, rel=0.05)
    assert keys.state()["pursuers"][0]["vel"] == [x, y]
    assert not world.over


def test_a_world_refuses_wrong_answers():
    world = ejecta.World(pilots=2)
    with pytest.raises(ValueError, match="expected 2"):
        world.step({})
    with pytest.raises(ValueError, match="shoot"):
        world.step({}, {"shoot": True})
    with pytest.raises(ValueError, match="two numbers"):
        world.step({}, {"steer": 1})
    with pytest.raises(TypeError, match="mapping"):
        world.step(1, 2)
    with pytest.raises(ValueError, match="pilot"):
        world.render(2)


def test_a_policy_sees_and_flies_alike_as_a_program(shell, tmp_path):
    (tmp_path / "witness.py").write_text(WITNESS)
    (tmp_path / "crowd.toml").write_text(CROWD)
    flags = "--config crowd.toml --ticks 800 --bot-timeout 60 --exec 'python3 witness.py'"
    summary = json.loads(shell(f"ejecta-server sim {flags}", tmp_path))
    heard = np.load(tmp_path / "heard.npy")
    assert heard[:, 9::6][:, [0, 12, 14, 18, 20]].any(axis=0).all(), "every kind was seen"

    env = ejecta.Env(config=tmp_path / "crowd.toml", max_ticks=800)
    seen, _ = env.reset(seed=0)
    for step, expected in enumerate(heard, start=1):
        np.testing.assert_allclose(seen, expected, atol=1e-4)
        seen = env.step(step % 19)[0]
    summary["ships"][-1]["name"] = "pilot_0"
    assert env.world.summary() == summary


@pytest.mark.parametrize("mode", ["hunt", "campaign"])
def test_among_autopilots_a_policy_plays_and_records_what_sim_does(shell, tmp_path, mode):
    (tmp_path / "pilot_0.py").write_text(WITNESS.replace("% 19)", "% 19, version=1)"))
    flags = f"--mode {mode} --set rocks.count=2 --ticks 3000 --frame-skip 4 --bot-timeout 60"
    crew = "--bots 2 --skill ace --exec 'python3 pilot_0.py'"
    summary = json.loads(shell(f"ejecta-server sim {flags} {crew} --record sim.ejr", tmp_path))
    heard = np.load(tmp_path / "heard.npy")
    assert heard[:, 7].any() == (mode == "hunt"), "it flew a pursuer"

    rules = {"mode": mode, "rocks.count": 2}
    env = ejecta.Env(rules=rules, version=1, autopilots=["ace"] * 2, max_ticks=3000)
    seen, _ = env.reset(seed=0)
    for step, expected in enumerate(heard, start=1):
        if not env.world.over:
            np.testing.assert_allclose(seen, expected, atol=1e-3)
            seen = env.step(step % 19)[0]
    assert env.world.summary() == summary
    env.world.save_replay(tmp_path / "env.ejr")
    assert (tmp_path / "env.ejr").read_bytes() == (tmp_path / "sim.ejr").read_bytes()


def test_a_vectors_world_saves_its_replay(tmp_path):
    env, envs = ejecta.Env(), ejecta.VectorEnv(2)
    env.reset(seed=4)
    envs.reset(seed=3)
    for action in range(19):
        env.step(action)
        envs.step([0, action])
    env.world.save_replay(tmp_path / "single.ejr")
    envs.copy_world(1).save_replay(tmp_path / "vector.ejr")
    assert (tmp_path / "single.ejr").read_bytes() == (tmp_path / "vector.ejr").read_bytes()
    with pytest.raises(FileNotFoundError, match="missing"):
        env.world.save_replay(tmp_path / "missing" / "game.ejr")


def test_a_program_with_no_input_ends_quietly(shell):
    assert shell("python3 -c 'import ejecta; ejecta.answer_exec(print)' </dev/null") == ""


def test_both_example_bots_beat_a_ship_that_spins_and_fires(shell):
    spinner = """sh -c 'read h; while read o; do echo {\\"turn\\":1,\\"fire\\":true}; done'"""
    bots = [f"{sys.executable} server/examples/sentry.py", "sentry", spinner]
    flags = " ".join(f"--exec {shlex.quote(bot)}" for bot in bots)
    assert "score" in shell("sentry 1")
    line = f"ejecta-server tournament --games 4 --ticks 900 --frame-skip 2 --json {flags}"
    scores = {row["bot"]: row["score"]["mean"] for row in json.loads(shell(line))["standings"]}
    assert min(scores["sentry"], scores["sentry 2"]) > 1.5 * scores["sh"]


@pytest.mark.parametrize("pages", ["bots tournament", "python search training"])
def test_the_examples_of_the_manual_run_in_order(shell, repository, tmp_path, pages):
    """A block that begins with a file name is saved under it. `console` blocks are not run."""
    (tmp_path / "server").symlink_to(repository / "server")
    text = "".join((repository / "docs" / f"{page}.md").read_text() for page in pages.split())
    blocks = re.findall(r"^```(python|sh|toml)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(blocks) >= 4
    for language, code in blocks:
        if named := re.match(r"# (\w+\.(py|toml))\n", code):
            (tmp_path / named[1]).write_text(code)
        else:
            shell(code if language == "sh" else f"python3 -c {shlex.quote(code)}", tmp_path)
