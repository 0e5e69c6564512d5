"""`ceosim cases`: written decisions, reviewed blind and held against what they did to cash."""

from cyclopts import App

# name: (where it lives in this package, what it does), in the order of use
STEPS = {
    "cut": ("games:cut", "Cut cases from days of a run, with checklists from what-ifs."),
    "check": ("selection:check", "Check a file of cases, and keep those that pass."),
    "answer": ("models:answer", "Have a model answer the cases."),
    "memos": ("games:memos", "Answer the cases with what their run's player wrote and did."),
    "play": ("games:play", "Play the answers' tool calls, and record their effects on cash."),
    "judge": ("models:judge", "Have a model fill in the review form."),
    "gate": ("selection:gate", "Keep the cases on which a solver meets under 60% of the checklist."),
    "review": ("people:review", "Write a blind page and sheet for each reviewer, and the key."),
    "import": ("people:import_forms", "Turn the forms that reviewers send back into ratings."),
    "results": ("results:results", "Solve Rate, agreement and the rest, from ratings."),
}

app = App(name="cases")
for _place, (_name, (_target, _help)) in enumerate(STEPS.items()):
    app.command(f"{__name__}.{_target}", name=_name, help=_help, sort_key=_place)
