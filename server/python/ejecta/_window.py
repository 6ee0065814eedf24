"""The window of `render_mode="human"`."""

from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled
from numpy.typing import NDArray


class Window:
    def __init__(self) -> None:
        try:
            import pygame
        except ImportError as error:
            raise DependencyNotInstalled("'human' needs the package's `human` extra") from error
        self._pygame: Any = pygame
        self._clock = pygame.time.Clock()
        pygame.display.init()

    def show(self, frame: NDArray[np.uint8], fps: float) -> None:
        picture = self._pygame.surfarray.make_surface(frame.swapaxes(0, 1))
        display = self._pygame.display
        (display.get_surface() or display.set_mode(picture.get_size())).blit(picture, (0, 0))
        self._pygame.event.pump()
        self._clock.tick(fps)
        display.flip()

    def close(self) -> None:
        self._pygame.display.quit()
