//! Previews and exports a guide.
