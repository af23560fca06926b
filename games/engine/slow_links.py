from .slow_connections import lags, stalls, with_round_trip

__all__ = ["lags", "stalls", "with_round_trip"]
