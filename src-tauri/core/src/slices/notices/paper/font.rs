//! A font that measures text, and goes into the PDF with only the glyphs that were used.

use super::deflated;
use engine::Map;
use pdf_writer::{
    Filter, Finish, Name, Pdf, Rect, Ref, Str,
    types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap},
};
use subsetter::GlyphRemapper;
use ttf_parser::Face;

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// Hebrew, Arabic and their neighbours run from right to left, which these letters do not.
const RIGHT_TO_LEFT: std::ops::RangeInclusive<char> = '\u{590}'..='\u{8ff}';

/// The codes that show a character, and their width at a size of 1.
type Glyphs = (Vec<u8>, f32);

pub(super) struct Font {
    /// Six capitals and a plus mark it as a subset.
    name: Name<'static>,
    data: &'static [u8],
    face: Face<'static>,
    remapper: GlyphRemapper,
    /// The character and width of each glyph of the subset, from 1 on.
    used: Vec<(char, f32)>,
    known: Map<char, Glyphs>,
}

impl Font {
    pub fn new(name: &'static str, data: &'static [u8]) -> Self {
        let (name, face) = (Name(name.as_bytes()), Face::parse(data, 0).expect("the font is built in"));
        Self { name, data, face, remapper: GlyphRemapper::new(), used: Vec::new(), known: Map::default() }
    }

    pub fn width(&mut self, text: &str, size: f32) -> f32 {
        text.chars().map(|c| self.glyphs(c).1).sum::<f32>() * size
    }

    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        let mut codes = Vec::with_capacity(2 * text.len());
        text.chars().for_each(|c| codes.extend_from_slice(&self.glyphs(c).0));
        codes
    }

    /// What the font cannot show is written in Latin letters, which the post can read.
    fn glyphs(&mut self, c: char) -> &Glyphs {
        if !self.known.contains_key(&c) {
            let shown = match c {
                _ if c.is_whitespace() || c.is_control() => " ".into(),
                _ if self.face.glyph_index(c).is_some() && !RIGHT_TO_LEFT.contains(&c) => c.to_string(),
                _ => deunicode::deunicode_char(c).unwrap_or("?").into(),
            };
            let mut glyphs = Glyphs::default();
            for (c, id) in shown.chars().filter_map(|c| Some((c, self.face.glyph_index(c)?))) {
                let code = self.remapper.remap(id.0);
                let width = f32::from(self.face.glyph_hor_advance(id).unwrap_or(0))
                    / f32::from(self.face.units_per_em());
                if usize::from(code) > self.used.len() {
                    self.used.push((c, width));
                }
                glyphs.0.extend(code.to_be_bytes());
                glyphs.1 += width;
            }
            self.known.insert(c, glyphs);
        }
        &self.known[&c]
    }

    /// Breaks text at spaces, and a word only if it is longer than a line.
    pub fn wrap(&mut self, text: &str, size: f32, room: f32) -> Vec<String> {
        let (mut lines, mut line, mut filled) = (Vec::new(), String::new(), 0.0);
        for word in text.split_inclusive(' ') {
            let mut needed = self.width(word.trim_end(), size);
            for c in word.chars() {
                let width = self.glyphs(c).1 * size;
                if c != ' ' && !line.is_empty() && filled + std::mem::take(&mut needed).max(width) > room {
                    lines.push(std::mem::take(&mut line).trim_end().to_owned());
                    filled = 0.0;
                }
                line.push(c);
                (filled, needed) = (filled + width, 0.0);
            }
        }
        lines.push(line);
        lines
    }

    pub fn embed(self, pdf: &mut Pdf, id: Ref, next: &mut Ref) {
        let [glyphs, descriptor, characters, file] = [(); 4].map(|()| next.bump());
        let mut font = pdf.type0_font(id);
        font.base_font(self.name).encoding_predefined(Name(b"Identity-H"));
        font.descendant_font(glyphs).to_unicode(characters);
        font.finish();

        let mut font = pdf.cid_font(glyphs);
        font.subtype(CidFontType::Type2).base_font(self.name).system_info(IDENTITY);
        font.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
        font.widths().consecutive(1, self.used.iter().map(|(_, width)| width * 1000.0));
        font.finish();

        let scaled = |units: i16| f32::from(units) * 1000.0 / f32::from(self.face.units_per_em());
        let bounds = self.face.global_bounding_box();
        (pdf.font_descriptor(descriptor).name(self.name).flags(FontFlags::SYMBOLIC))
            .bbox(Rect::new(
                scaled(bounds.x_min),
                scaled(bounds.y_min),
                scaled(bounds.x_max),
                scaled(bounds.y_max),
            ))
            .italic_angle(0.0)
            .ascent(scaled(self.face.ascender()))
            .descent(scaled(self.face.descender()))
            .cap_height(scaled(self.face.ascender()))
            .stem_v(80.0)
            .font_file2(file);

        let mut map = UnicodeCmap::<u16>::new(Name(b"Custom"), IDENTITY);
        (1..).zip(&self.used).for_each(|(code, (c, _))| map.pair(code, *c));
        pdf.cmap(characters, &map.finish());
        let subset = subsetter::subset(self.data, 0, &self.remapper).expect("the font is built in");
        pdf.stream(file, &deflated(&subset))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);
    }
}
