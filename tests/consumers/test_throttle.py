from games.consumers.throttle import Throttle


def test_a_burst_of_sixty_is_allowed_and_then_thirty_a_second():
    throttle = Throttle(0)
    assert sum(throttle.allows(0) for _ in range(100)) == 60
    assert sum(throttle.allows(1) for _ in range(100)) == 30
    assert not throttle.flooding


def test_only_a_flood_that_goes_on_closes_the_socket():
    steady, flood = Throttle(0), Throttle(0)
    assert all(steady.allows(tick / 29) for tick in range(10_000))
    for tick in range(400):
        flood.allows(tick / 200)
    assert flood.flooding
