//! Where things stand on a letter, in millimetres from the top left. It follows DIN 5008, form B, whose address shows
//! in the window of a DL or C6/5 envelope when the page is folded at its marks.

use super::{FONT_NAMES, Window, font::Font};
use crate::slices::notices::letter::{Letter, Payment};
use pdf_writer::{Content, Str};
use qrcodegen::{QrCode, QrCodeEcc, QrSegment, Version};

pub(super) const POINTS_PER_MM: f32 = 72.0 / 25.4;
pub(super) const PAGE_WIDTH: f32 = 210.0;
pub(super) const PAGE_HEIGHT: f32 = 297.0;
const LEFT: f32 = 25.0;
const RIGHT: f32 = 190.0;
const TOP: f32 = 25.0;
const BOTTOM: f32 = 277.0;
const FOLDS: [f32; 2] = [105.0, 210.0];
/// Where the second column begins: a window on the right, or the date beside a window on the left.
const COLUMN: f32 = 120.0;
const ADDRESS_WIDTH: f32 = 75.0;
const ADDRESS_TOP: f32 = 62.7;
const ADDRESS_BOTTOM: f32 = 90.0;
const TEXT_TOP: f32 = 100.0;
const CODE_SIDE: f32 = 32.0;

/// Which font, and its size in points.
#[derive(Clone, Copy)]
struct Style(usize, f32);

const PLAIN: Style = Style(0, 10.0);
const BOLD: Style = Style(1, 10.0);
const SMALL: Style = Style(0, 8.0);

impl Style {
    fn size(self) -> f32 {
        self.1 / POINTS_PER_MM
    }

    fn line(self) -> f32 {
        self.size() * 1.3
    }
}

pub(super) struct Layout<'a> {
    fonts: &'a mut [Font; 2],
    full: Vec<Content>,
    page: Content,
    /// How far down the page is filled.
    y: f32,
}

fn rectangle(page: &mut Content, (x, y): (f32, f32), (width, height): (f32, f32)) {
    let [x, y, width, height] = [x, PAGE_HEIGHT - y - height, width, height].map(|it| it * POINTS_PER_MM);
    page.rect(x, y, width, height).fill_nonzero();
}

impl<'a> Layout<'a> {
    pub fn pages(letter: &Letter, window: Window, fonts: &'a mut [Font; 2]) -> Vec<Content> {
        let mut layout = Self { fonts, full: Vec::new(), page: Content::new(), y: TEXT_TOP };
        layout.head(letter, window);
        layout.paragraph(&letter.subject, Style(1, 11.0));
        layout.y += PLAIN.line();
        letter.body.lines().for_each(|line| layout.paragraph(line, PLAIN));
        layout.items(&letter.items);
        letter.payment.iter().for_each(|payment| layout.payment(payment));
        layout.numbered(&letter.policy)
    }

    fn head(&mut self, letter: &Letter, window: Window) {
        FOLDS.into_iter().for_each(|y| rectangle(&mut self.page, (5.0, y), (4.0, 0.15)));
        let (address, beside) = if window == Window::Left { (LEFT, COLUMN) } else { (COLUMN, LEFT) };
        self.fitted(std::slice::from_ref(&letter.from), Style(1, 14.0), (LEFT, 18.0), (RIGHT - LEFT, 14.0));
        let sender = [letter.from.clone()].into_iter().chain(letter.from_address.iter().cloned());
        let sender = Vec::from_iter(sender).join(" · ");
        self.fitted(&[sender], Style(0, 7.0), (address, 55.0), (ADDRESS_WIDTH, 3.2));
        self.fitted(&letter.to, PLAIN, (address, ADDRESS_TOP), (ADDRESS_WIDTH, ADDRESS_BOTTOM - ADDRESS_TOP));
        let facts = [
            &letter.from_address[..],
            &[String::new(), letter.policy.clone(), letter.reference.clone(), letter.dated.clone()],
        ];
        self.fitted(&facts.concat(), Style(0, 9.0), (beside, 54.0), (RIGHT - COLUMN, ADDRESS_BOTTOM - 54.0));
    }

    /// Wraps lines into a box, in smaller letters if they need more room than it has.
    fn fitted(
        &mut self,
        lines: &[String],
        mut style: Style,
        (x, y): (f32, f32),
        (width, height): (f32, f32),
    ) {
        loop {
            let wrapped = Vec::from_iter(lines.iter().flat_map(|line| self.wrap(line, style, width)));
            if wrapped.len() as f32 * style.line() <= height + 0.5 || style.1 <= 3.0 {
                let lines = wrapped.iter().enumerate();
                return lines
                    .for_each(|(nth, line)| self.text(line, style, x, y + nth as f32 * style.line()));
            }
            style.1 -= 0.5;
        }
    }

    fn wrap(&mut self, text: &str, style: Style, width: f32) -> Vec<String> {
        self.fonts[style.0].wrap(text, style.size(), width)
    }

    fn text(&mut self, text: &str, style: Style, x: f32, top: f32) {
        let (codes, baseline) = (self.fonts[style.0].encode(text), PAGE_HEIGHT - top - style.size());
        self.page.begin_text().set_font(FONT_NAMES[style.0], style.1);
        self.page.next_line(x * POINTS_PER_MM, baseline * POINTS_PER_MM).show(Str(&codes)).end_text();
    }

    fn text_at_the_right(&mut self, text: &str, style: Style, top: f32) {
        let width = self.fonts[style.0].width(text, style.size());
        self.text(text, style, RIGHT - width, top);
    }

    /// Turns the page unless this much fits on it.
    fn make_room(&mut self, height: f32) {
        if self.y + height > BOTTOM {
            self.full.push(std::mem::replace(&mut self.page, Content::new()));
            self.y = TOP;
        }
    }

    fn paragraph(&mut self, text: &str, style: Style) {
        for line in self.wrap(text, style, RIGHT - LEFT) {
            self.make_room(style.line());
            self.text(&line, style, LEFT, self.y);
            self.y += if line.is_empty() { style.line() * 0.6 } else { style.line() };
        }
    }

    fn items(&mut self, items: &[(String, String)]) {
        self.y += if items.is_empty() { 0.0 } else { PLAIN.line() };
        for (nth, (label, amount)) in items.iter().enumerate() {
            let is_total = nth + 1 == items.len();
            let style = if is_total { BOLD } else { PLAIN };
            self.make_room(style.line() + 2.0);
            if nth == 0 || is_total {
                rectangle(&mut self.page, (LEFT, self.y + 0.5), (RIGHT - LEFT, 0.2));
                self.y += 2.0;
            }
            self.text(label, style, LEFT, self.y);
            self.text_at_the_right(amount, style, self.y);
            self.y += style.line();
        }
    }

    fn payment(&mut self, payment: &Payment) {
        const VALUES: f32 = 60.0;
        self.y += PLAIN.line();
        self.make_room(CODE_SIDE + SMALL.line() + 3.0);
        let top = self.y;
        self.text(&payment.title, BOLD, LEFT, top);
        self.y += BOLD.line() + 1.0;
        for (label, value) in &payment.lines {
            self.text(label, PLAIN, LEFT, self.y);
            for line in self.wrap(value, PLAIN, RIGHT - CODE_SIDE - 6.0 - VALUES) {
                self.text(&line, PLAIN, VALUES, self.y);
                self.y += PLAIN.line();
            }
        }
        if let Some(code) = payment.code.as_deref().and_then(qr_code) {
            self.draw(&code, RIGHT - CODE_SIDE, top);
            self.text_at_the_right(&payment.code_caption, SMALL, top + CODE_SIDE + 3.0);
        }
    }

    /// One path of whole modules, so that no hairline shows between two of them.
    fn draw(&mut self, code: &QrCode, x: f32, y: f32) {
        let module = CODE_SIDE * POINTS_PER_MM / code.size() as f32;
        let origin = [x, PAGE_HEIGHT - y].map(|it| it * POINTS_PER_MM);
        self.page.save_state().transform([module, 0.0, 0.0, -module, origin[0], origin[1]]);
        for row in 0..code.size() {
            let is_dark = |column| code.get_module(column, row);
            for start in (0..code.size()).filter(|&column| is_dark(column) && !is_dark(column - 1)) {
                let length = (start..).take_while(|&column| is_dark(column)).count();
                self.page.rect(start as f32, row as f32, length as f32, 1.0);
            }
        }
        self.page.fill_nonzero().restore_state();
    }

    /// Whoever fills the envelopes must see which sheets belong together.
    fn numbered(mut self, policy: &str) -> Vec<Content> {
        self.make_room(PAGE_HEIGHT);
        let mut pages = std::mem::take(&mut self.full);
        let count = pages.len();
        for (nth, page) in pages.iter_mut().enumerate().filter(|_| count > 1) {
            std::mem::swap(page, &mut self.page);
            self.text_at_the_right(&format!("{policy} · {}/{count}", nth + 1), SMALL, BOTTOM + 5.0);
            std::mem::swap(page, &mut self.page);
        }
        pages
    }
}

/// EPC069-12 fixes the error correction at M, and allows up to version 13.
fn qr_code(text: &str) -> Option<QrCode> {
    let segments = [QrSegment::make_bytes(text.as_bytes())];
    QrCode::encode_segments_advanced(
        &segments,
        QrCodeEcc::Medium,
        Version::MIN,
        Version::new(13),
        None,
        false,
    )
    .ok()
}
