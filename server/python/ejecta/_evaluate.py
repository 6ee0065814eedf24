"""A policy's results over many seeds, here or on a Ray cluster."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Unpack

from ._arguments import MAX_SEED, whole
from ._env import Env
from ._task import Observation, Options

Policy = Callable[[Observation], Any]


@dataclass(frozen=True, kw_only=True)
class Result:
    """How one game went."""

    seed: int
    reward: float
    ticks: int
    outcome: str
    score: int
    deaths: int
    shots: int
    hits: int
    digest: str


def evaluate(
    make_policy: Callable[[int], Policy],
    seeds: Iterable[int] = range(100),
    *,
    on_ray: bool = False,
    **options: Unpack[Options],
) -> list[Result]:
    """Plays a game for each seed, with the policy that `make_policy(seed)` gives.

    A policy is made anew for each game, so that no game depends on which ran before it. With
    `on_ray` the games are spread over the cluster that `ray.init` has connected to.
    """
    env = Env(**options)
    games = [whole("seed", seed, 0, MAX_SEED) for seed in seeds]
    if not on_ray:
        return [_play(env, make_policy, seed) for seed in games]

    try:
        import ray
    except ImportError as error:
        raise ImportError("on_ray needs the package's `ray` extra") from error
    if not ray.is_initialized():
        raise RuntimeError("on_ray needs a cluster: call ray.init() first")
    play, shared_env, shared_maker = ray.remote(_play), ray.put(env), ray.put(make_policy)
    return list(ray.get([play.remote(shared_env, shared_maker, seed) for seed in games]))


def _play(env: Env, make_policy: Callable[[int], Policy], seed: int) -> Result:
    policy = make_policy(seed)
    observation, info = env.reset(seed=seed)
    total = 0.0
    while not env.world.over:
        observation, reward, _, _, info = env.step(policy(observation))
        total += reward
    summary = env.world.summary()
    own = {name: info[name] for name in ("score", "deaths", "shots", "hits")}
    whole_round = {name: summary[name] for name in ("ticks", "outcome", "digest")}
    return Result(seed=seed, reward=total, **own, **whole_round)
