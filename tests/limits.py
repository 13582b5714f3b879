from laurels import throttle


def forget_limits():
    for store in throttle.stores():
        store.storage.reset()
        store.rests_until = 0
