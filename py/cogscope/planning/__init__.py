"""Simulated experiments for any lab: recovery, trials needed, power and model confusion."""
