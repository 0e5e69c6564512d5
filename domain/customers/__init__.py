"""How subscribers judge the product, and what follows from that."""
