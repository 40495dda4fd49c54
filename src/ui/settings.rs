//! What the window remembers from one start to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::facade::{self, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Look {
    System,
    Light,
    Dark,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Holds the settings, and the examples once they are opened.
    #[serde(skip)]
    pub folder: PathBuf,
    pub look: Look,
    pub zoom: f32,
    pub size: [f32; 2],
    /// The newest first.
    pub recent: Vec<PathBuf>,
    pub reopens_last: bool,
    /// What the screens remember, each under a key of its own, in RON.
    pub remembered: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            folder: PathBuf::new(),
            look: Look::System,
            zoom: 1.0,
            size: [1280.0, 720.0],
            recent: Vec::new(),
            reopens_last: false,
            remembered: BTreeMap::new(),
        }
    }
}

const FILE: &str = "settings.ron";

impl Settings {
    /// Settings that cannot be read are not worth a message.
    pub fn load(folder: PathBuf) -> Self {
        let read = std::fs::read_to_string(folder.join(FILE)).ok().and_then(|text| ron::from_str::<Self>(&text).ok());
        let is_sound = |read: &Self| {
            (0.2..=5.0).contains(&read.zoom) && read.size.iter().all(|side| (100.0..=16_000.0).contains(side))
        };
        Self { folder, ..read.filter(is_sound).unwrap_or_default() }
    }

    pub fn save(&self) -> Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        let text = ron::to_string(self).map_err(Error::new)?;
        facade::save_file(&self.folder.join(FILE), text.as_bytes())
    }

    pub fn remember(&mut self, project: Option<&Path>) {
        const MOST_RECENT: usize = 8;
        self.reopens_last = project.is_some();
        self.recent.retain(|known| Some(known.as_path()) != project);
        self.recent.splice(0..0, project.map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}
