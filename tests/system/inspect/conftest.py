from tests.support.sessiond import sandbox, sessiond  # noqa: F401
