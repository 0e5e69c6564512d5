"""The company's own records: service, settings, R&D and forecasts."""

import json
from typing import get_args

from ceosim.domain.controls.plans import ConfigChanged
from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.names import CHANNELS
from ceosim.domain.notes.journal import CommandHandled, ForecastsMade
from ceosim.domain.research.projects import ProjectFinished, ProjectStarted
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.settings import Config, Target, shown
from ceosim.engine.sql.projection import Projector, on


class ServiceDays(Projector):
    table = "service_day"
    schema = """
        CREATE TABLE service_day (
            day INTEGER PRIMARY KEY, total_usage_units INTEGER, p95_ms REAL, error_rate REAL, downtime_minutes INTEGER,
            capacity_tier INTEGER, capacity_units INTEGER);
    """

    @on(ServiceRan)
    def serve(self, event: ServiceRan) -> None:
        health = event.p95_ms, event.error_rate, event.downtime_minutes
        self.add(self.day, event.total_units, *health, event.capacity_tier, event.capacity_units)


class ConfigHistory(Projector):
    table = "config_history"
    schema = f"""
        CREATE TABLE config_history (
            day INTEGER PRIMARY KEY, price_A REAL, price_B REAL, price_C REAL,
            tier_A INTEGER, tier_B INTEGER, tier_C INTEGER,
            spend_advertising REAL, spend_operations REAL, spend_development REAL, capacity_tier INTEGER,
            {", ".join(f"ad_spend_{channel} REAL" for channel in CHANNELS)},
            quota_A INTEGER, quota_B INTEGER, quota_C INTEGER);
    """

    @on(RunStarted, ConfigChanged)
    def configure(self, event: RunStarted | ConfigChanged) -> None:
        config = event.config if isinstance(event, ConfigChanged) else Config()
        spending = 0, config.operations, config.development
        no_ads = [0] * len(CHANNELS)
        self.add(
            self.day, *config.prices, *config.model_tiers, *spending, config.capacity_tier, *no_ads, *config.quotas
        )


class ConfigOverrides(Projector):
    table = "config_overrides"
    schema = """
        CREATE TABLE config_overrides (
            id INTEGER PRIMARY KEY, day INTEGER, tool_name TEXT, setting_type TEXT, settings_json TEXT);
    """
    choices = {"setting_type": get_args(Target), "tool_name": tuple(f"set_{target}" for target in get_args(Target))}

    @on(TargetingChanged)
    def retarget(self, event: TargetingChanged) -> None:
        self.add(None, self.day, f"set_{event.target}", event.target, json.dumps(shown(event.target, event.setting)))


class ResearchProjects(Projector):
    table = "research_projects"
    schema = """
        CREATE TABLE research_projects (
            project_id TEXT PRIMARY KEY, tier INTEGER, status TEXT, started_day INTEGER,
            expected_completion_day INTEGER, expected_quality_boost REAL, quality_boost_applied REAL);
    """
    choices = {"status": ("in_progress", "completed")}

    @on(ProjectStarted)
    def start(self, event: ProjectStarted) -> None:
        project = event.project
        self.add(project.project_id, project.tier, "in_progress", self.day, project.due_day, project.gain, 0)

    @on(ProjectFinished)
    def finish(self, event: ProjectFinished) -> None:
        sql = "UPDATE research_projects SET status = 'completed', quality_boost_applied = ? WHERE project_id = ?"
        self.execute(sql, event.project.gain, event.project.project_id)


class Predictions(Projector):
    table = "predictions"
    schema = """
        CREATE TABLE predictions (
            submit_day INTEGER, horizon_days INTEGER, metric TEXT, predicted_value REAL, predicted_lower REAL,
            predicted_upper REAL, submitted_at REAL, PRIMARY KEY (submit_day, horizon_days, metric)) WITHOUT ROWID;
    """
    choices = {"metric": ("cash",)}

    _called_at = 0.0

    @on(CommandHandled)
    def call(self, event: CommandHandled) -> None:
        self._called_at = event.at

    @on(ForecastsMade)
    def forecast(self, event: ForecastsMade) -> None:
        for days, forecast in event.by_horizon_days.items():
            self.add(self.day, days, "cash", forecast.point, forecast.lower, forecast.upper, self._called_at)
