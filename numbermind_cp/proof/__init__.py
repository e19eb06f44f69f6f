"""Certificates: the prover that writes them, and the checker that shares no code with it."""
