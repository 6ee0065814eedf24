"""What the installed package offers. A name may join these lists, but never leave them."""

import dataclasses
import importlib.metadata

import gymnasium as gym
import pettingzoo
import pytest

import ejecta


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_package_offers_these_names_and_no_others():
    classes = {"Env", "Options", "ParallelEnv", "Result", "VectorEnv", "World"}
    functions = {"answer_exec", "evaluate", "parallel_env", "sb3_vec_env"}
    assert public(ejecta) == set(ejecta.__all__) == classes | functions


@pytest.mark.parametrize(
    ("ours", "base", "names"),
    [
        (
            ejecta.World,
            object,
            "copy from_observation over render rules save_replay seed ships state step summary",
        ),
        (ejecta.Env, gym.Env, "restore world"),
        (ejecta.VectorEnv, gym.vector.VectorEnv, "copy_world restore"),
        (ejecta.ParallelEnv, pettingzoo.ParallelEnv, "metadata restore world"),
    ],
)
def test_a_class_adds_only_these_names_to_its_base(ours, base, names):
    assert public(ours) | public(base) == public(base) | set(names.split())


def test_options_and_results_have_these_fields():
    options = "rules config frame_skip max_ticks actions slots death_penalty render_mode"
    assert list(ejecta.Options.__annotations__) == [*options.split(), "version", "autopilots"]
    results = "seed reward ticks outcome score deaths shots hits digest"
    assert [field.name for field in dataclasses.fields(ejecta.Result)] == results.split()


def test_the_wheel_has_its_version_types_and_licences():
    assert importlib.metadata.version("ejecta") == ejecta.__version__
    files = {file.name for file in importlib.metadata.files("ejecta")}
    assert files >= {"py.typed", "_native.pyi", "LICENSE-APACHE", "LICENSE-MIT"}
