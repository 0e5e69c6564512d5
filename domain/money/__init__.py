"""Bills, costs and in-app ad income. Every ledger row is rounded once, to whole cents."""
