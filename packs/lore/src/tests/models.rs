//! The rules around the models, tested with stand-ins for them.
