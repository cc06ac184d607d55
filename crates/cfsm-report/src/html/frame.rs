//! What every page has: its head, its styles, and the switch between light and dark.

use askama::Template;

use crate::draw::{PICTURE_STYLES, theme_variables};

#[derive(Template)]
#[template(path = "frame.html")]
struct PageFrame<'a> {
    title: &'a str,
    body: &'a str,
    script: &'a str,
    light: &'a str,
    dark: &'a str,
    styles: [&'a str; 2],
}

/// A whole page around `body`, which is markup. `script` runs once that is there.
pub(crate) fn framed(title: &str, body: &str, script: &str) -> String {
    let [light, dark] = &theme_variables();
    let styles = [PICTURE_STYLES, include_str!("page.css")];
    let frame = PageFrame {
        title,
        body,
        script,
        light,
        dark,
        styles,
    };
    format!("{frame}\n")
}
