"""The order of the whole suite, and how it is shared out among xdist's workers."""

from xdist.scheduler import LoadFileScheduling

# Each bundle lists the starts of its tests' paths, in order. Any other file is a bundle of its own, and follows these.
BUNDLES = {
    # With an empty cache, two workers that began with games would both compile every kernel. So one compiles,
    "compiling": ["replays/run/test_pinned_digest.py", "domain/causes/", "api/gym/"],
    # and the other begins with tests that play no game. It ends with all that load Inspect, which takes seconds.
    "meanwhile": [
        "replays/evaluation/cases/test_review_page.py",
        "replays/evaluation/cases/test_blind",
        "replays/evaluation/cases/test_case_",
        "replays/evaluation/test_statistics.py",
        "replays/output/",
        "replays/input/",
        "engine/kernels/",
        "api/episodes/",
        "api/test_same_as_commands.py",
        "project/test_python_page.py",
    ],
    "sharing one app": ["api/app/"],
}
_STARTS = [(f"tests/{start}", bundle) for bundle, starts in BUNDLES.items() for start in starts]


def place(nodeid):
    """A test's rank in the order, and the name of its bundle."""
    for rank, (start, bundle) in enumerate(_STARTS):
        if nodeid.startswith(start):
            return rank, bundle
    return len(_STARTS), nodeid.partition("::")[0]


class BundleScheduling(LoadFileScheduling):
    """Gives the next bundle to whichever worker is free, so that a module's fixtures are made only once."""

    def __init__(self, config, log):
        config.option.loadscopereorder = False  # which would put first the bundles that have the most tests
        super().__init__(config, log)

    def _split_scope(self, nodeid):
        return place(nodeid)[1]
