//! Questline.
