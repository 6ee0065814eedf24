"""The package against the real `ejecta-server`, and the examples of the docs."""

import json
import re
import shlex
import sys

import pytest

import ejecta

CHASER = """
import ejecta

def policy(seen):
    ahead, left = seen[10:12]
    return [0.1, float(left * 9), float(ahead), -1]

if __name__ == "__main__":
    ejecta.answer_exec(policy, actions="continuous")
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
        assert world.state() == line
        world.step(answer)
    assert world.over
    assert world.summary() == summary


def test_a_world_refuses_wrong_answers():
    world = ejecta.World(pilots=2)
    with pytest.raises(ValueError, match="expected 2"):
        world.step({})
    with pytest.raises(ValueError, match="shoot"):
        world.step({}, {"shoot": True})
    with pytest.raises(IndexError):
        world.render(2)


def test_a_policy_flies_alike_as_a_program(shell, tmp_path):
    (tmp_path / "chaser.py").write_text(CHASER)
    command = shlex.quote(f"{sys.executable} chaser.py")
    summary = json.loads(shell(f"ejecta-server sim --ticks 600 --exec {command}", tmp_path))

    chaser = {"__name__": "chaser"}
    exec(CHASER, chaser)
    (result,) = ejecta.evaluate(
        lambda _: chaser["policy"], [0], actions="continuous", max_ticks=600
    )
    assert summary["score"] == result.score > 0


def test_both_example_bots_beat_a_ship_that_spins_and_fires(shell):
    spinner = """sh -c 'read h; while read o; do echo {\\"turn\\":1,\\"fire\\":true}; done'"""
    bots = [f"{sys.executable} server/examples/sentry.py", "sentry", spinner]
    flags = " ".join(f"--exec {shlex.quote(bot)}" for bot in bots)
    assert "score" in shell("sentry 1")
    line = f"ejecta-server tournament --games 4 --ticks 900 --frame-skip 2 --json {flags}"
    scores = {row["bot"]: row["score"]["mean"] for row in json.loads(shell(line))["standings"]}
    assert min(scores["sentry"], scores["sentry 2"]) > 1.5 * scores["sh"]


@pytest.mark.parametrize("page", ["bots.md", "python.md"])
def test_the_examples_of_a_page_run_in_order(shell, repository, tmp_path, page):
    """A block that begins with a file name is saved under it. `console` blocks are not run."""
    for folder in ("server", "scenarios"):
        (tmp_path / folder).symlink_to(repository / folder)
    text = (repository / "docs" / page).read_text()
    blocks = re.findall(r"^```(python|sh)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(blocks) >= 4
    for language, code in blocks:
        if named := re.match(r"# (\w+\.py)\n", code):
            (tmp_path / named[1]).write_text(code)
        else:
            shell(code if language == "sh" else f"python3 -c {shlex.quote(code)}", tmp_path)
