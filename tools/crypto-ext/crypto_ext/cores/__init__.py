"""Core descriptions, and sweeps over them."""
