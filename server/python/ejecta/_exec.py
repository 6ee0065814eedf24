"""A policy as a program for `--exec`, so that it can enter a tournament or be watched."""

import json
import math
import sys
from typing import Unpack

import numpy as np

from ._arguments import check_header
from ._evaluate import Policy
from ._task import Options, Task
from ._world import CONTROLS


def answer_exec(policy: Policy, **options: Unpack[Options]) -> None:
    """Answers standard input until it ends.

    Pass the options that the policy was trained with. `version`, `actions`, `slots` and
    `frame_skip` count; the rules are those of the game that runs this program.
    """
    task = Task(**options)
    senses = task.senses()
    if not (first_line := sys.stdin.readline()):
        return
    header = json.loads(first_line)
    check_header(header)
    if "you" not in header:
        raise ValueError("the first line is not a bot's header: it has no `you`")
    rules = header["rules"]
    arena = rules["arena"]["width"], rules["arena"]["height"]

    answer, chosen_at = "", -math.inf
    for line in sys.stdin:
        tick = json.loads(line)["tick"]
        if not chosen_at <= tick < chosen_at + task.frame_skip:
            observation = np.empty(task.observation_size, np.float32)
            senses.read(line, arena, rules["laser"]["range"], header["you"], observation)
            thrust, turn, fire, hyperspace = task.controls([policy(observation)], 1)[0].tolist()
            controls = dict(zip(CONTROLS, (thrust, turn, fire > 0, hyperspace > 0), strict=True))
            if rules["mode"] == "hunt":
                controls["steer"] = np.clip([-turn, thrust], -1, 1).tolist()
            answer, chosen_at = json.dumps(controls, allow_nan=False), tick
        print(answer, flush=True)
