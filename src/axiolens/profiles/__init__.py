"""Prevalence, group differences, and their correction by a coded sample."""
