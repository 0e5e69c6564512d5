"""The company's own records: service, settings, R&D and forecasts."""

import json

from ceosim.domain.controls.plans import ConfigChanged
from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.names import CHANNELS, PLANS
from ceosim.domain.notes.journal import CommandHandled, ForecastsMade
from ceosim.domain.research.projects import ProjectFinished, ProjectStarted
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.settings import Config, shown
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.projection import Projector, on


class ServiceDayProjector(Projector):
    """Keeps `service_day`."""

    shape = SHAPES["service_day"]

    @on(ServiceRan)
    def serve(self, event: ServiceRan) -> None:
        health = event.p95_ms, event.error_rate, event.downtime_minutes
        self.gather(
            "REPLACE INTO service_day "
            "(day, total_usage_units, p95_ms, error_rate, downtime_minutes, capacity_tier, capacity_units)",
            (self.day, event.total_units, *health, event.capacity_tier, event.capacity_units),
        )


class ConfigHistoryProjector(Projector):
    """Keeps `config_history`."""

    shape = SHAPES["config_history"]

    @on(RunStarted, ConfigChanged)
    def configure(self, event: RunStarted | ConfigChanged) -> None:
        config = event.config if isinstance(event, ConfigChanged) else Config()
        by_plan = {"price": config.prices, "tier": config.model_tiers, "quota": config.quotas}
        self.add(
            day=self.day,
            spend_advertising=0,
            spend_operations=config.operations,
            spend_development=config.development,
            capacity_tier=config.capacity_tier,
            **{f"ad_spend_{channel}": 0 for channel in CHANNELS},
            **{f"{name}_{plan}": values[index] for name, values in by_plan.items() for index, plan in enumerate(PLANS)},
        )


class ConfigOverridesProjector(Projector):
    """Keeps `config_overrides`."""

    shape = SHAPES["config_overrides"]

    @on(TargetingChanged)
    def retarget(self, event: TargetingChanged) -> None:
        self.add(
            day=self.day,
            tool_name=f"set_{event.target}",
            setting_type=event.target,
            settings_json=json.dumps(shown(event.target, event.setting)),
        )


class ResearchProjectsProjector(Projector):
    """Keeps `research_projects`."""

    shape = SHAPES["research_projects"]

    @on(ProjectStarted)
    def start(self, event: ProjectStarted) -> None:
        project = event.announced or event.project
        self.add(
            project_id=project.project_id,
            tier=project.tier,
            status="in_progress",
            started_day=self.day,
            expected_completion_day=project.due_day,
            expected_quality_boost=project.gain,
            quality_boost_applied=0,
        )

    @on(ProjectFinished)
    def finish(self, event: ProjectFinished) -> None:
        sql = "UPDATE research_projects SET status = 'completed', quality_boost_applied = ? WHERE project_id = ?"
        self.execute(sql, event.project.gain, event.project.project_id)


class PredictionsProjector(Projector):
    """Keeps `predictions`."""

    shape = SHAPES["predictions"]

    _called_at = 0.0

    @on(CommandHandled)
    def call(self, event: CommandHandled) -> None:
        self._called_at = event.at

    @on(ForecastsMade)
    def forecast(self, event: ForecastsMade) -> None:
        for days, forecast in event.by_horizon_days.items():
            self.add(
                submit_day=self.day,
                horizon_days=days,
                metric="cash",
                predicted_value=forecast.point,
                predicted_lower=forecast.lower,
                predicted_upper=forecast.upper,
                submitted_at=self._called_at,
            )
