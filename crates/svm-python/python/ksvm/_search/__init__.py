"""`SearchCV`.

- `estimator` is the public class, and `trials` holds what all its fits have in common.
- `plan` sorts the grid's points into sweeps that share kernel work, and `sweeps` runs them, here or on a worker.
- `rows` and `prepared` make a sweep ready for the extension, and `scoring` scores its fits.
- `progress` and `checkpoint` hear of each trial as it ends. The checkpoint knows a trial by its `digest`.
"""

from .estimator import SearchCV

__all__ = ["SearchCV"]
