//! What the window remembers from one start to the next.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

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
const MOST_RECENT: usize = 8;
const SOUND_ZOOMS: RangeInclusive<f32> = 0.2..=5.0;
const SOUND_SIDES: RangeInclusive<f32> = 100.0..=16_000.0;

impl Settings {
    /// Settings that cannot be read are not worth a message.
    pub fn load(folder: PathBuf) -> Self {
        let text = std::fs::read_to_string(folder.join(FILE)).unwrap_or_default();
        match ron::from_str::<Self>(&text) {
            Ok(settings) if settings.is_sound() => Self { folder, ..settings },
            _ => Self { folder, ..Self::default() },
        }
    }

    fn is_sound(&self) -> bool {
        SOUND_ZOOMS.contains(&self.zoom) && self.size.iter().all(|side| SOUND_SIDES.contains(side))
    }

    pub fn save(&self) -> Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        let text = ron::to_string(self).map_err(Error::new)?;
        facade::replace_file(&self.folder.join(FILE), text.as_bytes())
    }

    pub fn set_open_project(&mut self, project: Option<&PathBuf>) {
        self.reopens_last = project.is_some();
        if let Some(project) = project {
            self.recent.retain(|known| known != project);
            self.recent.insert(0, project.clone());
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// The project that was open when the window was last closed, if it is still there.
    pub fn project_to_reopen(&self) -> Option<PathBuf> {
        let last = self.recent.first()?;
        (self.reopens_last && last.exists()).then(|| last.clone())
    }
}
