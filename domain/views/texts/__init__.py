"""Every text that a player reads in the tables, made from sentence patterns when it is read.

The log holds facts and not texts, and the texts of a stored run must never change. A pattern is picked by a hash,
modulo the length of its list, so a released list is frozen: no edits, no reordering, and no additions either. To
change words, put them in new lists and raise `TEXTS_EDITION`: a run keeps the edition that its `RunStarted` names.
"""
