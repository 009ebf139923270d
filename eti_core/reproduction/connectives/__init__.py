"""The experiments of Polepalli Ramesh et al. (2012)."""
