//! SVG elements. They use only presentation attributes: with no ids and no style sheet, pictures
//! on one page cannot disturb each other.

use std::fmt::{self, Display, Write};

pub(crate) const INK: &str = "#27323f";
pub(crate) const MUTED: &str = "#6b6a66";
pub(crate) const RULE: &str = "#ddd3ba";
pub(crate) const WHITE: &str = "#ffffff";
pub(crate) const GOLD: &str = "#f2b632";
pub(crate) const RUST: &str = "#b4472b";

/// The markup of any number of elements. Text gets into it only by being escaped.
#[derive(Clone, Default)]
pub(crate) struct Svg(String);

impl From<Svg> for String {
    fn from(svg: Svg) -> Self {
        svg.0
    }
}

impl FromIterator<Svg> for Svg {
    fn from_iter<I: IntoIterator<Item = Svg>>(parts: I) -> Self {
        Self(parts.into_iter().map(String::from).collect())
    }
}

/// A number, written to two decimal places at most.
pub(crate) struct Short(pub(crate) f64);

impl Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let (whole, rest) = (hundredths.abs() / 100, hundredths.abs() % 100);
        let sign = if hundredths < 0 { "-" } else { "" };
        match rest {
            0 => write!(f, "{sign}{whole}"),
            _ if rest % 10 == 0 => write!(f, "{sign}{whole}.{}", rest / 10),
            _ => write!(f, "{sign}{whole}.{rest:02}"),
        }
    }
}

/// Whatever is written through it stays text.
struct Escaped<'a>(&'a mut String);

impl Write for Escaped<'_> {
    fn write_str(&mut self, mut text: &str) -> fmt::Result {
        while let Some(at) = text.bytes().position(|b| matches!(b, b'&' | b'<' | b'>' | b'"')) {
            write!(self.0, "{}&#{};", &text[..at], text.as_bytes()[at])?;
            text = &text[at + 1..];
        }
        self.0.write_str(text)
    }
}

fn escape(into: &mut String, text: &dyn Display) {
    write!(Escaped(into), "{text}").expect("a string takes any text");
}

impl Svg {
    /// Gives the first element an attribute.
    pub(crate) fn set(mut self, name: &str, value: impl Display) -> Self {
        self.insert(name, &value);
        self
    }

    fn insert(&mut self, name: &str, value: &dyn Display) {
        let end = self.0.find('>').expect("there is an element");
        let end = end - usize::from(self.0[..end].ends_with('/'));
        let mut attribute = String::with_capacity(64);
        attribute.extend([" ", name, "=\""]);
        escape(&mut attribute, value);
        attribute.push('"');
        self.0.insert_str(end, &attribute);
    }

    pub(crate) fn stroke(self, colour: &str, width: impl Display) -> Self {
        self.set("stroke", colour).set("stroke-width", width)
    }

    pub(crate) fn rounded(self, radius: impl Display) -> Self {
        self.set("rx", radius)
    }

    pub(crate) fn opacity(self, opacity: f64) -> Self {
        self.set("opacity", opacity)
    }

    pub(crate) fn bold(self) -> Self {
        self.set("font-weight", "bold")
    }

    /// Centres text on its place.
    pub(crate) fn middle(self) -> Self {
        self.set("text-anchor", "middle")
    }

    /// Ends text at its place.
    pub(crate) fn end(self) -> Self {
        self.set("text-anchor", "end")
    }

    /// This, or nothing.
    pub(crate) fn when(self, shown: bool) -> Self {
        if shown { self } else { Self::default() }
    }

    /// This inside an element.
    pub(crate) fn inside(self, name: &str) -> Self {
        Self(["<", name, ">", &self.0, "</", name, ">"].concat())
    }

    pub(crate) fn group(self) -> Self {
        self.inside("g")
    }

    /// A group with a tooltip.
    pub(crate) fn titled(self, title: impl Display) -> Self {
        all([text(&title).inside("title"), self]).group()
    }

    /// A group with its origin moved to `x`, `y`.
    pub(crate) fn at(self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        self.placed(x, y, 1.0, 0.0)
    }

    /// As [`at`](Self::at), and scaled about that origin.
    pub(crate) fn scaled(self, x: impl Into<f64>, y: impl Into<f64>, scale: f64) -> Self {
        self.placed(x, y, scale, 0.0)
    }

    /// As [`scaled`](Self::scaled), and turned clockwise by so many degrees.
    pub(crate) fn placed(
        self,
        x: impl Into<f64>,
        y: impl Into<f64>,
        scale: f64,
        turn: f64,
    ) -> Self {
        let scale = if scale == 1.0 { String::new() } else { format!(" scale({})", Short(scale)) };
        let turn = if turn == 0.0 { String::new() } else { format!(" rotate({})", Short(turn)) };
        let (x, y) = (Short(x.into()), Short(y.into()));
        Self(format!(r#"<g transform="translate({x} {y}){scale}{turn}">{}</g>"#, self.0))
    }
}

/// The parts, each over those before it.
pub(crate) fn all(parts: impl IntoIterator<Item = Svg>) -> Svg {
    parts.into_iter().collect()
}

fn text(words: &dyn Display) -> Svg {
    let mut markup = String::new();
    escape(&mut markup, words);
    Svg(markup)
}

fn shape(name: &str, numbers: &[(&str, f64)], fill: &str) -> Svg {
    let mut markup = format!("<{name}");
    for (key, value) in numbers {
        write!(markup, r#" {key}="{}""#, Short(*value)).expect("a string takes any text");
    }
    Svg(markup + "/>").set("fill", fill)
}

pub(crate) fn rect(
    x: impl Into<f64>,
    y: impl Into<f64>,
    width: impl Into<f64>,
    height: impl Into<f64>,
    fill: &str,
) -> Svg {
    let (width, height) = (("width", width.into()), ("height", height.into()));
    shape("rect", &[("x", x.into()), ("y", y.into()), width, height], fill)
}

pub(crate) fn circle(x: impl Into<f64>, y: impl Into<f64>, r: impl Into<f64>, fill: &str) -> Svg {
    shape("circle", &[("cx", x.into()), ("cy", y.into()), ("r", r.into())], fill)
}

pub(crate) fn path(outline: &str, fill: &str) -> Svg {
    shape("path", &[], fill).set("d", outline)
}

pub(crate) fn line(outline: &str, colour: &str, width: impl Display) -> Svg {
    path(outline, "none").stroke(colour, width)
}

/// Text with its baseline at `y`.
pub(crate) fn label(
    x: impl Into<f64>,
    y: impl Into<f64>,
    words: impl Display,
    size: impl Into<f64>,
    fill: &str,
) -> Svg {
    let placed = text(&words).inside("text").set("x", Short(x.into())).set("y", Short(y.into()));
    placed.set("font-size", Short(size.into())).set("fill", fill)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let markup = String::from(Svg::default().titled("<b>&").set("data-name", "\"/>"));
        assert_eq!(markup, r#"<g data-name="&#34;/&#62;"><title>&#60;b&#62;&#38;</title></g>"#);
    }

    #[test]
    fn numbers_are_short() {
        let written = [3.0, -0.001, -0.5, 1.05, 46.7654].map(|number| Short(number).to_string());
        assert_eq!(written, ["3", "0", "-0.5", "1.05", "46.77"]);
    }
}
