from ._types import Reply, StepResult


class ScreenControlError(Exception):
    """A refusal or a failure. Branch on `code`, never on the text."""

    def __init__(
        self,
        message: str,
        code: str = "INTERNAL",
        status: int | None = None,
        remediation: str | None = None,
        details: Reply | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.status = status
        """The HTTP status, if the server answered."""
        self.remediation = remediation
        self.details = details or {}
        """The reply's other fields, such as `sent`."""

    def __str__(self) -> str:
        return f"{self.code}: {self.message} {self.remediation or ''}".rstrip()


class ActError(ScreenControlError):
    """An `act` that stopped part of the way. The steps before the failed one have run."""

    @property
    def steps(self) -> list[StepResult]:
        return list(self.details["steps"])

    @property
    def changes(self) -> list[Reply]:
        return list(self.details.get("changes", []))

    @property
    def text(self) -> str:
        """The same in few tokens, for a model to read."""
        return str(self.details.get("text", ""))


def error_from_reply(status: int | None, body: Reply) -> ScreenControlError:
    details = {name: value for name, value in body.items() if name not in ("ok", "error", "code", "remediation")}
    kind = ActError if "steps" in details else ScreenControlError
    return kind(str(body.get("error")), body["code"], status, body.get("remediation"), details)


def invalid_argument(name: str, problem: str) -> ScreenControlError:
    return ScreenControlError(f"{name}: {problem}", "INVALID_ARGUMENT", details={"field": name})
