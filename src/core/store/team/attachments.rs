//! Keeps attachments in the team folder, each under the digest of its content.
//!
//! A kept file has no ending, so that opening it by mistake runs nothing.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::TeamFolder;
use crate::core::model::{Attachment, Change, Project, Record};
use crate::core::store::write_whole;
use crate::error::{At, Result, refuse};

pub const MOST_BYTES: u64 = 25_000_000;

pub struct Attachments {
    folder: PathBuf,
}

impl Attachments {
    pub fn beside(project_file: &Path) -> Self {
        Self { folder: TeamFolder::path_beside(project_file).join("attachments") }
    }

    pub fn keep_file(&self, path: &Path) -> Result<Attachment> {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let metadata = fs::metadata(path).at(path.display())?;
        if !metadata.is_file() {
            refuse!("{}: only a file can be attached", path.display());
        }
        check_size(&name, metadata.len())?;
        self.keep(&name, &fs::read(path).at(path.display())?)
    }

    pub fn keep(&self, name: &str, content: &[u8]) -> Result<Attachment> {
        check_size(name, content.len() as u64)?;
        let attachment = Attachment { name: name.to_owned(), digest: digest_of(content), bytes: content.len() as u64 };
        if self.content_of(&attachment).is_err() {
            fs::create_dir_all(&self.folder).at(self.folder.display())?;
            write_whole(&self.folder.join(&attachment.digest), content).at(self.folder.display())?;
        }
        Ok(attachment)
    }

    pub fn content_of(&self, attachment: &Attachment) -> Result<Vec<u8>> {
        // The digest comes from another's file, and must not lead out of the folder.
        if attachment.digest.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let path = self.folder.join(&attachment.digest);
            if fs::metadata(&path).is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MOST_BYTES) {
                let content = fs::read(&path).at(&attachment.name)?;
                if digest_of(&content) == attachment.digest {
                    return Ok(content);
                }
            }
        }
        refuse!("{}: it has not arrived in the team folder, or only in part", attachment.name)
    }
}

/// The attachments that were removed in this process, each with its content while its file is deleted.
///
/// So the file comes back after Undo, or when word arrives that another tester has attached the same.
#[derive(Default)]
pub struct Removed(BTreeMap<String, (Attachment, Option<Vec<u8>>)>);

impl Removed {
    /// `inverse` holds the steps as they were before a change. One that went as a whole may still be run elsewhere.
    pub fn note(&mut self, inverse: &Change, project: &Project) {
        for (id, listed) in &inverse.edits {
            let Some(Record::RunStep(before)) = listed.as_ref().map(|listed| &listed.record) else { continue };
            let Some(after) = project.run_steps.get(*id) else { continue };
            for attachment in &before.outcome.attachments {
                if !after.outcome.attachments.contains(attachment) {
                    self.0.entry(attachment.digest.clone()).or_insert((attachment.clone(), None));
                }
            }
        }
    }

    /// Deletes the files that nothing refers to, and puts back the others. What fails is tried again the next time.
    pub fn tidy(&mut self, project_file: &Path, project: &Project) {
        for (attachment, kept_content) in self.0.values_mut() {
            let attachments = Attachments::beside(project_file);
            // What cannot be read may refer to it too.
            let is_needed = refers_to(project, &attachment.digest) || project.open_problems().next().is_some();
            if is_needed {
                kept_content.take_if(|content| attachments.keep(&attachment.name, content).is_ok());
            } else if kept_content.is_none()
                && let Ok(content) = attachments.content_of(attachment)
                && fs::remove_file(attachments.folder.join(&attachment.digest)).is_ok()
            {
                *kept_content = Some(content);
            }
        }
    }
}

fn refers_to(project: &Project, digest: &str) -> bool {
    let of_steps = project.run_steps.values().map(|step| &step.outcome);
    let of_attempts = project.attempts.values().map(|attempt| &attempt.outcome);
    of_steps.chain(of_attempts).flat_map(|outcome| &outcome.attachments).any(|known| known.digest == digest)
}

/// The media type of an image that can hold no script, by its content and not by its name.
pub fn still_image_type(content: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 3] =
        [(b"\x89PNG\r\n\x1a\n", "image/png"), (b"\xff\xd8\xff", "image/jpeg"), (b"GIF8", "image/gif")];
    SIGNATURES.into_iter().find(|(signature, _)| content.starts_with(signature)).map(|(_, media_type)| media_type)
}

fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes > MOST_BYTES {
        refuse!(OverLimit: "{name}: it is over the limit of {} MB for an attachment", MOST_BYTES / 1_000_000);
    }
    Ok(())
}

fn digest_of(content: &[u8]) -> String {
    let mut digits = String::new();
    for byte in Sha256::digest(content) {
        write!(digits, "{byte:02x}").expect("a string takes any text");
    }
    digits
}
