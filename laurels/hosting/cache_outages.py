from contextlib import AbstractContextManager, suppress

from django.conf import settings


def unless_cache_is_down() -> AbstractContextManager[None]:
    if not settings.REDIS_URL:
        return suppress(OSError)
    from redis import RedisError  # 20 MB in each process, and of no use to a site without Redis.

    return suppress(RedisError, OSError)
