//! The one error type: a kind for programs, and a sentence for the user that says what is wrong and where.

use std::any::Any;
use std::fmt;

/// What sort of thing went wrong, for a program that reacts to some and not to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The project cannot be changed: it is open elsewhere, or its file cannot be written to.
    Locked,
    /// The project file is damaged.
    Damaged,
    /// The project file was written by a newer Runorder.
    Newer,
    /// A file, a form or a request breaks a rule.
    BadInput,
    /// The input is past one of the stated limits.
    OverLimit,
    /// The disk or the network failed.
    Io,
    /// A bug in Runorder.
    Internal,
}

/// What went wrong, in words fit to show to a tester.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The result of anything that a user's input can make fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error of the kind [`ErrorKind::BadInput`].
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self::of_kind(ErrorKind::BadInput, message)
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The same error with `prefix` in front of its message.
    pub(crate) fn prefixed(self, prefix: impl fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{prefix}{}", self.message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::of_kind(ErrorKind::Io, cause)
    }
}

/// Puts the place in front of a cause, and keeps its kind.
pub(crate) trait At<T> {
    fn at(self, place: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display + Any> At<T> for std::result::Result<T, E> {
    fn at(self, place: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::of_kind(kind_of(&cause), format_args!("{place}: {cause}")))
    }
}

/// Any other library's error comes from a parser, so it is bad input.
fn kind_of(cause: &dyn Any) -> ErrorKind {
    if let Some(own) = cause.downcast_ref::<Error>() {
        own.kind
    } else if cause.is::<std::io::Error>() {
        ErrorKind::Io
    } else {
        ErrorKind::BadInput
    }
}

/// Returns an [`Error`] with a formatted message. It is bad input unless a kind comes first: `refuse!(OverLimit: "…")`.
macro_rules! refuse {
    ($kind:ident: $($message:tt)*) => {
        return Err($crate::error::Error::of_kind($crate::error::ErrorKind::$kind, format!($($message)*)))
    };
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format!($($message)*)))
    };
}
pub(crate) use refuse;
