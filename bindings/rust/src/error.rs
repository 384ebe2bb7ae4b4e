use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// In the order of `rozen_status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    InvalidArgument,
    BadDefinition,
    UnknownType,
    TypeMismatch,
    BadPayload,
    BadValue,
    LimitExceeded,
    NoRouter,
    Transport,
    /// The request may still be carried out.
    Timeout,
    NotFound,
    NoServer,
    ServerLost,
    Refused,
    UnknownGoal,
    Closed,
}

/// Its message names the subject and, where it can, the remedy.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Box<str>>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub(crate) fn from_status(status: i32, message: String) -> Self {
        use ErrorKind::*;
        const KINDS: [ErrorKind; 16] = [
            InvalidArgument,
            BadDefinition,
            UnknownType,
            TypeMismatch,
            BadPayload,
            BadValue,
            LimitExceeded,
            NoRouter,
            Transport,
            Timeout,
            NotFound,
            NoServer,
            ServerLost,
            Refused,
            UnknownGoal,
            Closed,
        ];
        Self::new(KINDS[status as usize - 1], message)
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
