"""SQL over a log: tables that catch up from events, and the guard on the queries that read them."""
