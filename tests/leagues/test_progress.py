import gc

from leagues.progress import collector_paused


def test_the_collector_stays_paused_until_the_outermost_work_ends():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
    assert gc.isenabled()
