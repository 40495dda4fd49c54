//! How records know each other: by permanent id. A name is only how a link is typed and shown.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// A record's permanent id. It is random, so no other record ever has it, here or in a copy of the project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Id(pub u64);

impl Id {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

/// The tables whose records can be linked to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Test,
    Data,
    Cluster,
    Plan,
}

/// A kind of record that can be linked to.
pub trait Linkable {
    const TARGET: Target;
}

/// A reference to a record of kind `T`, which reads as that record's name.
///
/// A link that was just typed has only a name. It gets the id when its edit commits, and from then on follows the
/// record through every renaming. It stays without an id while no record has that name, as unlisted data does.
pub struct Link<T> {
    id: Option<Id>,
    name: String,
    target: PhantomData<fn() -> T>,
}

impl<T> Link<T> {
    pub fn new(id: Option<Id>, name: impl Into<String>) -> Self {
        Self { id, name: name.into(), target: PhantomData }
    }

    pub fn id(&self) -> Option<Id> {
        self.id
    }

    pub fn as_str(&self) -> &str {
        &self.name
    }
}

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self::new(None, "")
    }
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        Self::new(self.id, &self.name)
    }
}

/// By name alone, so that an entry that was just read equals the one that the project holds.
impl<T> PartialEq for Link<T> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<T> Eq for Link<T> {}

impl<T> PartialEq<&str> for Link<T> {
    fn eq(&self, name: &&str) -> bool {
        self.name == *name
    }
}

impl<T> From<String> for Link<T> {
    fn from(name: String) -> Self {
        Self::new(None, name)
    }
}

impl<T> From<&str> for Link<T> {
    fn from(name: &str) -> Self {
        Self::new(None, name)
    }
}

impl<T> std::ops::Deref for Link<T> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.name
    }
}

impl<T> AsRef<str> for Link<T> {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl<T> fmt::Display for Link<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl<T> fmt::Debug for Link<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Link({:?}, {:?})", self.name, self.id)
    }
}

impl<T> serde::Serialize for Link<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}

/// Anything that holds links. A struct gets this from [`links_in`].
pub trait Links {
    /// Calls `visit` with the target, the id and the name of each link that is not empty.
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str));
    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String));

    fn links_to(&self, record: Id) -> bool {
        let mut found = false;
        self.each_link(&mut |_, id, _| found |= id == Some(record));
        found
    }

    fn linked_ids(&self) -> Vec<Option<Id>> {
        let mut ids = Vec::new();
        self.each_link(&mut |_, id, _| ids.push(id));
        ids
    }
}

/// Lists the fields of a struct that hold links: `links_in!(Data: within, needs)`.
macro_rules! links_in {
    ($holder:ty: $($field:ident),*) => {
        #[allow(unused_variables)]
        impl $crate::core::model::Links for $holder {
            fn each_link(
                &self,
                visit: &mut impl FnMut($crate::core::model::Target, Option<$crate::core::model::Id>, &str),
            ) {
                $(self.$field.each_link(visit);)*
            }

            fn each_link_mut(
                &mut self,
                visit: &mut impl FnMut($crate::core::model::Target, &mut Option<$crate::core::model::Id>, &mut String),
            ) {
                $(self.$field.each_link_mut(visit);)*
            }
        }
    };
}
pub(crate) use links_in;

impl<T: Linkable> Links for Link<T> {
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
        if !self.name.is_empty() {
            visit(T::TARGET, self.id, &self.name);
        }
    }

    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
        if !self.name.is_empty() {
            visit(T::TARGET, &mut self.id, &mut self.name);
        }
    }
}

impl<L: Links> Links for Vec<L> {
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
        for holder in self {
            holder.each_link(visit);
        }
    }

    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
        for holder in self {
            holder.each_link_mut(visit);
        }
    }
}

impl<L: Links> Links for Option<L> {
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
        if let Some(holder) = self {
            holder.each_link(visit);
        }
    }

    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
        if let Some(holder) = self {
            holder.each_link_mut(visit);
        }
    }
}

impl<L: Links + Clone> Links for Arc<L> {
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
        L::each_link(self, visit);
    }

    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
        Arc::make_mut(self).each_link_mut(visit);
    }
}
