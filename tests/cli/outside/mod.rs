//! Tests that drive other programs. `scripts/get-tools` installs them.

mod browser;
mod helm;
mod monitoring;
mod s3;
