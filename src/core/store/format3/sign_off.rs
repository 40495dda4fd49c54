//! What the lead says of a cycle, as it is stored in the cycle's record.

use serde::{Deserialize, Serialize};

use super::{Link, is_default, load_all, store_all};
use crate::core::model::sign_off;

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct SignOff {
    #[serde(skip_serializing_if = "is_default")]
    pub criteria: Option<ExitCriteria>,
    #[serde(skip_serializing_if = "is_default")]
    pub remark: String,
    #[serde(skip_serializing_if = "is_default")]
    pub closed_failures: Vec<ClosedFailure>,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct ExitCriteria {
    pub highest_open_priority: Option<f64>,
    pub runs_all_musts: bool,
    pub least_pass_rate: Option<u8>,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct ClosedFailure {
    pub test: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub environment: String,
    pub failed_in: String,
    pub reason: String,
}

impl From<&sign_off::SignOff> for SignOff {
    fn from(sign_off: &sign_off::SignOff) -> Self {
        let criteria = sign_off.criteria.map(|criteria| ExitCriteria {
            highest_open_priority: criteria.highest_open_priority,
            runs_all_musts: criteria.runs_all_musts,
            least_pass_rate: criteria.least_pass_rate,
        });
        Self { criteria, remark: sign_off.remark.clone(), closed_failures: store_all(&sign_off.closed_failures) }
    }
}

impl From<SignOff> for sign_off::SignOff {
    fn from(stored: SignOff) -> Self {
        let criteria = stored.criteria.map(|criteria| sign_off::ExitCriteria {
            highest_open_priority: criteria.highest_open_priority,
            runs_all_musts: criteria.runs_all_musts,
            least_pass_rate: criteria.least_pass_rate,
        });
        Self { criteria, remark: stored.remark, closed_failures: load_all(stored.closed_failures) }
    }
}

impl From<&sign_off::ClosedFailure> for ClosedFailure {
    fn from(closed: &sign_off::ClosedFailure) -> Self {
        Self {
            test: (&closed.test).into(),
            environment: closed.environment.clone(),
            failed_in: closed.failed_in.clone(),
            reason: closed.reason.clone(),
        }
    }
}

impl From<ClosedFailure> for sign_off::ClosedFailure {
    fn from(stored: ClosedFailure) -> Self {
        let ClosedFailure { test, environment, failed_in, reason } = stored;
        Self { test: test.into(), environment, failed_in, reason }
    }
}
