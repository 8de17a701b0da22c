"""Errors, sorted by who must act. Each message names its cause."""

BUSY = "服务暂时不可用，请稍后再试。"
UNFORESEEN = "系统内部出错，请稍后再试。"


class ShoutanError(Exception):
    """An error whose message is in Chinese and fit to show to a user."""

    status = 500
    retryable = False
    retry_after: float | None = None


class InvalidInput(ShoutanError):
    status = 422


class TooLarge(ShoutanError):
    status = 413


class Unauthorized(ShoutanError):
    status = 401


class Forbidden(ShoutanError):
    status = 403


class NotFound(ShoutanError):
    status = 404


class Conflict(ShoutanError):
    status = 409


class TooManyRequests(ShoutanError):
    status = 429

    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(ShoutanError):
    """Nobody need act: the same request may work later."""

    status = 503
    retryable = True


class SetupError(Exception):
    """The operator must act. The message is in English and says how."""
