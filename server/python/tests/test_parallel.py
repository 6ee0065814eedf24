import pygame
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test
from pettingzoo.utils import parallel_to_aec

import ejecta


@pytest.mark.parametrize(
    "options", [{}, {"pilots": 3, "rules": {"mode": "classic"}}, {"max_ticks": 40}]
)
@pytest.mark.filterwarnings("ignore:reset ignores the options")
def test_pettingzoos_checkers_pass(options):
    parallel_api_test(ejecta.parallel_env(**options), num_cycles=300)
    parallel_seed_test(lambda: ejecta.parallel_env(**options))


@pytest.mark.filterwarnings("ignore:reset ignores the options")
def test_pettingzoos_checkers_of_turns_and_of_rendering_pass(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    api_test(parallel_to_aec(ejecta.parallel_env()), num_cycles=100)
    render_test(lambda **options: parallel_to_aec(ejecta.parallel_env(**options)))


def test_a_human_sees_each_step_in_a_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    env = ejecta.parallel_env(render_mode="human")
    env.reset(seed=1)
    env.step({"pilot_0": 1, "pilot_1": 3})
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert (shown == env.world.render()).all()
    env.close()
    assert not pygame.display.get_init()


def test_each_pilot_flies_its_own_ship_and_sees_the_other():
    env = ejecta.parallel_env(rules={"mode": "sandbox"}, slots={"ships": 1}, max_ticks=4)
    env.reset(seed=1)
    observations, _, _, truncations, infos = env.step({"pilot_1": 9, "pilot_0": 0})
    assert [infos[name]["shots"] for name in env.possible_agents] == [0, 1]
    mine, theirs = (observations[name][-6:] for name in env.possible_agents)
    assert mine[0] == 1
    assert mine[1:3] == pytest.approx(-theirs[1:3])
    assert env.state() in env.state_space
    assert (env.agents, all(truncations.values())) == ([], True)


def test_every_pilot_needs_an_action():
    env = ejecta.parallel_env()
    env.reset()
    with pytest.raises(ValueError, match="pilot_1"):
        env.step({"pilot_0": 0})
    with pytest.raises(TypeError, match="mapping"):
        env.step([0, 0])
