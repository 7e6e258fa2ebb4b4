//! Storing many pictures that have much in common, as the frames of a replay do.

use std::collections::HashMap;

/// Markup, or the indexes of earlier parts to be joined.
#[derive(Clone, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(untagged)]
enum Part {
    Markup(String),
    List(Vec<usize>),
}

/// Every distinct group of the pictures, and every stretch of markup between groups, once.
#[derive(Default, serde::Serialize)]
pub(crate) struct Parts {
    /// Each picture's part.
    frames: Vec<usize>,
    parts: Vec<Part>,
    #[serde(skip)]
    known: HashMap<Part, usize>,
}

impl Parts {
    pub(crate) fn add_frame(&mut self, mut picture: &str) {
        let frame = self.add_group(&mut picture);
        self.frames.push(frame);
    }

    /// Takes from `rest` the group with which it starts, or a whole picture.
    fn add_group(&mut self, rest: &mut &str) -> usize {
        let (mut children, mut from) = (Vec::new(), 1);
        loop {
            // Text is escaped, so every `<` starts a tag.
            let mut tags = rest[from..].match_indices('<').map(|(at, _)| from + at);
            let next =
                tags.find(|&at| ["<g", "</g>"].iter().any(|tag| rest[at..].starts_with(tag)));
            let opens = next.filter(|&at| rest[at..].starts_with("<g"));
            let end = opens.or(next.map(|at| at + "</g>".len())).unwrap_or(rest.len());
            if end > 0 {
                children.push(self.add(Part::Markup(rest[..end].into())));
            }
            *rest = &rest[end..];
            if opens.is_none() {
                return self.add(Part::List(children));
            }
            children.push(self.add_group(rest));
            from = 0;
        }
    }

    fn add(&mut self, part: Part) -> usize {
        *self.known.entry(part).or_insert_with_key(|part| {
            self.parts.push(part.clone());
            self.parts.len() - 1
        })
    }
}
