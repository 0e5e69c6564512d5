"""Jobs with time limits, on this machine's cores or on a cluster. A job that crashes or hangs costs only itself."""

from ceosim.replays.evaluation.jobs.job import Failure, Job
from ceosim.replays.evaluation.jobs.opening import open_pool
from ceosim.replays.evaluation.jobs.pool import Pool

__all__ = ["Failure", "Job", "Pool", "open_pool"]
