from tests.support.sessiond import sessiond  # noqa: F401
