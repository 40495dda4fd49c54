//! What it costs to take one data item from one value to another, and what a test does to it.

/// Milliseconds.
pub type Cost = i64;
/// A count, or the number of a setting's value, where 0 is unknown.
pub type Value = i64;

/// Dearer than any suite in which it is used, yet safe to add up.
pub const FORBIDDEN: Cost = 1 << 46;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Price {
    Count {
        add: Cost,
        remove: Cost,
        clear: Option<Cost>,
    },
    Setting {
        change: Cost,
    },
    /// Set once in a setup group, and never changed in it.
    Setup {
        set: Cost,
    },
}

impl Price {
    #[inline]
    pub fn between(self, have: Value, want: Value) -> Cost {
        match self {
            // With no branch on the values, which the search cannot predict.
            Self::Count { add, remove, clear } => {
                let down = ((have - want) * remove).min(clear.map_or(Cost::MAX, |clear| clear + want * add));
                ((want - have) * add).max(down)
            }
            Self::Setting { change } => change * Cost::from(have != want),
            _ if have == want => 0,
            Self::Setup { set } if have == 0 => set,
            Self::Setup { .. } => FORBIDDEN,
        }
    }

    /// Whether the cheapest way down is to clear and add again.
    pub fn clears(self, have: Value, want: Value) -> bool {
        matches!(self, Self::Count { remove, .. } if want < have && self.between(have, want) < (have - want) * remove)
    }

    /// The most that one touch can cost, with removing all that it brings.
    pub fn highest_cost(self, touch: Touch, initial: Value) -> i128 {
        match self {
            Self::Count { add, remove, .. } => {
                let brought = i128::from(touch.need) + i128::from(touch.by.max(touch.floor)) + i128::from(initial);
                i128::from(touch.need) * i128::from(add) + brought * i128::from(remove)
            }
            Self::Setting { change: time } | Self::Setup { set: time } => time.into(),
        }
    }

    /// To add or set, to remove, and to clear.
    pub fn times(self) -> [Cost; 3] {
        match self {
            Self::Count { add, remove, clear } => [add, remove, clear.unwrap_or(0)],
            Self::Setting { change: time } | Self::Setup { set: time } => [time, 0, 0],
        }
    }
}

/// What one test needs of one data item on one device, and what it leaves of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Touch {
    /// It needs at least this, or just this if `exact`.
    pub need: i32,
    pub exact: bool,
    /// It leaves `by`, on top of what was prepared if `keeps`, and never under `floor`.
    pub keeps: bool,
    pub by: i32,
    pub floor: i32,
}

impl Touch {
    pub const NONE: Self = Self { need: 0, exact: false, keeps: true, by: 0, floor: 0 };

    pub fn leaving(self, value: Value) -> Self {
        Self { keeps: false, by: value as i32, floor: 0, ..self }
    }

    pub fn need_alone(self) -> Self {
        Self { need: self.need, exact: self.exact, ..Self::NONE }
    }

    pub fn adding(self, count: i32) -> Self {
        Self { by: self.by + count, floor: (self.floor + count).max(0), ..self }
    }

    #[inline]
    pub fn want(self, have: Value) -> Value {
        std::hint::select_unpredictable(self.exact, 0, have).max(self.need.into())
    }

    #[inline]
    pub fn left(self, prepared: Value) -> Value {
        (std::hint::select_unpredictable(self.keeps, prepared, 0) + Value::from(self.by)).max(self.floor.into())
    }

    pub fn is_need(self) -> bool {
        self.exact || self.need > 0
    }

    /// What it leaves, where that does not depend on what it finds.
    #[inline]
    pub fn always_leaves(self) -> Option<Value> {
        (self.exact || !self.keeps).then(|| self.left(self.need.into()))
    }

    /// It leaves what was prepared.
    pub fn only_reads(self) -> bool {
        if self.exact {
            self.always_leaves() == Some(self.need.into())
        } else {
            self.keeps && self.by == 0 && self.floor <= self.need
        }
    }

    /// One spelling for each behaviour, so that equal behaviour compares equal.
    pub fn tidied(self) -> Self {
        self.always_leaves().map_or(self, |value| self.leaving(value))
    }
}
