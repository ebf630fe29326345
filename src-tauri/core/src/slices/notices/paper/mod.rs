//! Letters as one PDF of A4 pages.

mod font;
mod layout;

use super::letter::Letter;
use engine::{Error, Readers, Result, put_in_place};
use font::Font;
use layout::{Layout, PAGE_HEIGHT, PAGE_WIDTH, POINTS_PER_MM};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref};
use std::{io::Write, path::Path};

const FONT_NAMES: [Name; 2] = [Name(b"R"), Name(b"B")];

/// The side of the envelope that has the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Left,
    Right,
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 3)
}

fn document<'a>(letters: impl IntoIterator<Item = &'a Letter>, window: Window) -> Vec<u8> {
    let (mut pdf, mut next, mut pages) = (Pdf::new(), Ref::new(1), Vec::new());
    let [catalog, tree, regular, bold] = [(); 4].map(|()| next.bump());
    let mut fonts = [
        Font::new("OWEDRG+DejaVuSansCondensed", dejavu::sans_condensed::regular()),
        Font::new("OWEDBD+DejaVuSansCondensed-Bold", dejavu::sans_condensed::bold()),
    ];
    for letter in letters {
        for drawing in Layout::pages(letter, window, &mut fonts) {
            let (page, content) = (next.bump(), next.bump());
            pdf.stream(content, &deflated(&drawing.finish())).filter(Filter::FlateDecode);
            pdf.page(page).parent(tree).contents(content);
            pages.push(page);
        }
    }
    pdf.catalog(catalog).pages(tree);
    let mut all = pdf.pages(tree);
    all.count(pages.len() as i32).kids(pages);
    all.media_box(Rect::new(0.0, 0.0, PAGE_WIDTH * POINTS_PER_MM, PAGE_HEIGHT * POINTS_PER_MM));
    all.resources().fonts().pairs(FONT_NAMES.into_iter().zip([regular, bold]));
    all.finish();
    fonts.into_iter().zip([regular, bold]).for_each(|(font, id)| font.embed(&mut pdf, id, &mut next));
    pdf.finish()
}

/// The file takes its name only when it is whole.
pub(super) fn write<'a>(
    letters: impl IntoIterator<Item = &'a Letter>,
    window: Window,
    path: &Path,
    readers: Readers,
) -> Result<()> {
    let write = || {
        let mut draft = readers.draft(path)?;
        draft.write_all(&document(letters, window))?;
        put_in_place(draft, path)
    };
    write().map_err(|cause| Error::file(path, cause))
}
