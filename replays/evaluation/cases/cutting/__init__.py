"""Cases cut from a run: a situation from what the player could see, and a checklist from what-ifs."""
