//! Equipment that is not available, and the steps that cannot be run without it.

use super::RunView;
use crate::core::model::{Device, Id, RunStep, same};

#[derive(Debug, Clone, PartialEq)]
pub enum Equipment {
    Resource(String),
    /// One of a test's own devices, other than the usual one.
    Device(Device),
}

impl Equipment {
    pub fn of(step: &RunStep) -> Vec<Self> {
        let mut all: Vec<Self> = step.test.resources.iter().map(|name| Self::Resource(name.to_string())).collect();
        for (own, _) in step.devices.iter().filter(|(own, _)| !own.is(&Device::default())) {
            all.push(Self::Device(own.clone()));
        }
        all
    }

    pub fn name(&self) -> String {
        match self {
            Self::Resource(name) => name.clone(),
            Self::Device(device) => device.to_string(),
        }
    }

    /// Devices of one role stand in for each other, so with no second one there is no third either.
    fn is_needed_by(&self, step: &RunStep) -> bool {
        match self {
            Self::Resource(name) => step.test.resources.iter().any(|own| same(own, name)),
            Self::Device(device) => {
                step.devices.iter().any(|(own, _)| same(&own.role, &device.role) && own.number >= device.number)
            }
        }
    }

    pub fn open_steps_in(&self, view: &RunView) -> Vec<Id> {
        view.rows.iter().filter(|(_, step)| step.is_open() && self.is_needed_by(step)).map(|(id, _)| *id).collect()
    }
}
