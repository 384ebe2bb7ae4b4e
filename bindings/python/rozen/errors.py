"""What rozen raises. Each message names the subject and, where it can, the remedy."""


class Error(Exception):
    """The base of all the others."""


class InvalidArgument(Error, ValueError):
    """A name, option or call that is wrong in itself."""


class BadDefinition(Error):
    """An interface file that cannot be read or makes no sense."""


class UnknownType(Error):
    """No definition of that name, or none with that hash."""


class TypeMismatch(Error):
    """Two layouts that do not agree."""


class BadPayload(Error, ValueError):
    """Bytes that are not a message of their type."""


class DamagedBag(BadPayload):
    """A recording that is cut short or corrupt. It is raised after all that could be read."""


class BadValue(Error, ValueError):
    """A value that does not fit its field or parameter."""


class LimitExceeded(Error):
    """Input past a stated limit."""


class NoRouter(Error):
    """A router is required, and none answers."""


class TransportError(Error):
    """Zenoh or the operating system refused."""


class Timeout(Error, TimeoutError):
    """No answer came in time. The request may still be carried out."""


class NotFound(Error):
    """The graph has nothing of that name."""


class NoServer(Error):
    """Nothing serves that name."""


class ServerLost(Error):
    """The server went, or ended the call, without a reply."""


class Refused(Error):
    """The server turned the request or goal down."""


class UnknownGoal(Error):
    """The server has no goal with that id."""


class Closed(Error):
    """The handle, its node or its context was closed, or belongs to a parent process."""


# They are defined in the order of the C++ library's `ErrorCode`.
BY_CODE: tuple[type[Error], ...] = tuple(Error.__subclasses__())
