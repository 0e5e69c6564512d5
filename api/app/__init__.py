"""The app behind `ceosim app`, in NiceGUI. It calls only what `ceosim.api` exports, and holds no logic of the game.

`server` starts it behind `guard`, and imports each part: `runs`, `replay`, `play` and `whatif`. A part registers its
pages as it is imported, with a decorator from `frame`, and its own `style.css` is served with the shared one:

    @run_page("/play", tab="Play")  # or `@page("/compare", "Compare")`, whose function takes only the visit
    async def play_page(visit: Visit, run: SavedRun) -> None:
        board = await run.read(lambda sim: sim.dashboard)
        with card("Today"):
            tiles([Tile("Cash", format_money(board["cash"]))])

The frame draws the header, the run's heading and its tabs, and shows a `Refused` in place of the page. `address` makes
the links between pages.

`folder` is the only way to a run. It turns names into paths that stay inside the folder, and keeps the event loop free:
`run.read` shares one read-only `Simulation`, `run.write` holds the writer's lock for one function, and `run.study`
gives long work a reader of its own. `study` is also the gate of a scored game: whatever a player may not see (truth,
why, events other than its own, what-ifs, branches) goes through it, and it refuses while `run.info["sealed"]`.
`work` has the threads, and the `Job` that reports and cancels long work.

`pieces` has what the parts share: text, cards, tiles, tables, charts and the SQL console. Users' text is only ever
given to elements as text or as a value in `element.props[...]`: never to `ui.html`, `ui.markdown` or a string of props.
Colours and spaces are the tokens in `static/app.css`, which follow the theme by themselves. Tailwind is off, and
Quasar's classes remain.
"""
