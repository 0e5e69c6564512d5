"""The adapters' tests. Each needs an environment of its own, so none has a name that `make test` collects."""

import os

# The libraries read these when they are imported. With them, none reports home or looks for updates.
os.environ.update(
    FASTMCP_CHECK_FOR_UPDATES="off",
    GRADIO_ANALYTICS_ENABLED="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_UPDATE_CHECK="1",
    HF_HUB_OFFLINE="1",
    PRIME_RUNS_MODE="disabled",
)
