"""Parties: who is in one, who meets whom, and the step from one stage to the next."""
