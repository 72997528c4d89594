//! RPG Maker's event lists, which keep each line of a message box as a command of its own.

use serde_json::Value;

const OPEN_BOX: u64 = 101;
/// A line of a message box, and of scrolling text.
const LINES: [u64; 2] = [401, 405];
/// The first and further lines of a comment, of a script and of a call to a plugin.
const UNSHOWN: [u64; 7] = [108, 408, 355, 655, 356, 357, 657];

pub(super) struct Message<'a> {
    pub(super) speaker: Option<&'a str>,
    pub(super) text: String,
    /// How many commands it takes.
    pub(super) length: usize,
}

/// The message that the commands open with.
pub(super) fn message(commands: &[Value]) -> Option<Message<'_>> {
    let opening = commands.first().filter(|command| command["code"] == OPEN_BOX);
    let first_line = usize::from(opening.is_some());
    let lines: Vec<_> = commands[first_line..].iter().map_while(line_of).collect();
    if lines.is_empty() {
        return None;
    }
    let speaker = opening.and_then(|command| command["parameters"][4].as_str());
    Some(Message {
        speaker: speaker.filter(|name| !name.is_empty()),
        text: lines.join(" "),
        length: first_line + lines.len(),
    })
}

/// Whether a command may continue the message before it.
pub(super) fn is_line(command: &Value) -> bool {
    line_of(command).is_some()
}

fn line_of(command: &Value) -> Option<&str> {
    let is_line = LINES.contains(&command["code"].as_u64()?);
    command["parameters"][0].as_str().filter(|_| is_line)
}

/// Whether a command is a comment, a script or a call to a plugin.
pub(super) fn is_comment_or_code(command: &Value) -> bool {
    command["parameters"].is_array()
        && command["code"].as_u64().is_some_and(|code| UNSHOWN.contains(&code))
}
