import inspect
import subprocess
import sys

import pytest
from sqlmodel import delete, func, select, text, update

from ceosim.api import Refused, Simulation, tables
from ceosim.domain.views.tables.models import MODELS
from ceosim.domain.views.tables.write_shapes import SHAPES_FILE, shapes_toml


@pytest.fixture(params=["memory", "disk"])
def sim(request, tmp_path):
    with Simulation.create(tmp_path / "run" if request.param == "disk" else None) as game:
        game.step(3)
        yield game


def test_the_shapes_are_those_of_the_models():
    assert SHAPES_FILE.read_text(encoding="utf-8") == shapes_toml()


def test_every_public_model_gives_the_rows_of_its_table(sim):
    with sim.session() as session:
        for name in MODELS:
            rows = session.exec(select(getattr(tables, name.title().replace("_", "")))).all()
            assert [row.model_dump() for row in rows] == sim.query(f"SELECT * FROM {name}")["rows"]


def test_a_session_follows_the_game_unless_it_has_a_day(sim):
    last_day = select(func.max(tables.Ledger.day)).join(tables.ServiceDay, tables.ServiceDay.day == tables.Ledger.day)
    with sim.session() as now, sim.session(day=2) as then:
        assert now.exec(last_day).one() == 3
        sim.step(1)
        assert (now.exec(last_day).one(), then.exec(last_day).one()) == (4, 2)


def test_a_session_has_no_limit_on_rows(sim):
    sql = text("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000) SELECT i FROM n")
    with sim.session() as session:
        assert len(session.exec(sql).all()) == 6000


def test_writes_and_private_tables_are_refused(sim):
    with sim.session() as session:
        row = session.get(tables.Ledger, 1)
        for statement in (delete(tables.Ledger), update(tables.ServiceDay).values(day=9), text("DROP TABLE issues")):
            with pytest.raises(Refused, match="read"):
                session.exec(statement)
        with pytest.raises(Refused):
            session.exec(text("SELECT * FROM _ceosim_ledger"))
        for write in (session.add, session.delete, session.merge):
            with pytest.raises(Refused, match="only read"):
                write(row)
        row.amount = 5
        with pytest.raises(Refused, match="only read"):
            session.commit()


def test_a_reader_has_a_session(tmp_path):
    with Simulation.create(tmp_path / "run"), Simulation.open(tmp_path / "run", read_only=True) as reader:
        assert reader.session().exec(select(func.sum(tables.Ledger.amount))).one() == reader.cash


def test_playing_and_querying_do_not_load_sqlmodel():
    code = """import sys; from ceosim.api import Simulation
sim = Simulation.create(); sim.step(); sim.query("SELECT * FROM ledger"); sys.exit("sqlalchemy" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_tool_shows_its_arguments(sim):
    parameters = inspect.signature(sim.market.research_group).parameters
    assert list(parameters) == ["group_id", "target_level"]
    assert (parameters["group_id"].annotation, parameters["target_level"].default) == (str, None)
