from algorithms import work


def test_readers_and_maps_share_one_pool():
    assert work.executor() is work.executor("block") is work.executor(name="block")
