//! The kinds of data, as the window names them.

use crate::core::model::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum DataKind {
    #[default]
    Count,
    Setting,
    /// One value of a setting, with a time or a recipe of its own.
    Value,
    Resource,
    Flag,
    Config,
}

impl DataKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Config => "configuration",
            _ => Kind::from(self).word(),
        }
    }
}

impl From<Kind> for DataKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Count => Self::Count,
            Kind::Setting => Self::Setting,
            Kind::Value => Self::Value,
            Kind::Resource => Self::Resource,
            Kind::Flag => Self::Flag,
            Kind::Config => Self::Config,
        }
    }
}

impl From<DataKind> for Kind {
    fn from(kind: DataKind) -> Self {
        match kind {
            DataKind::Count => Self::Count,
            DataKind::Setting => Self::Setting,
            DataKind::Value => Self::Value,
            DataKind::Resource => Self::Resource,
            DataKind::Flag => Self::Flag,
            DataKind::Config => Self::Config,
        }
    }
}
