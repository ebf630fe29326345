//! Writes the deeply nested elements of ISO 20022 by their paths.

use engine::Money;
use quick_xml::escape::partial_escape;

pub struct Xml(String);

impl Xml {
    /// A whole file: `name` is the message's, such as `pain.008.001.08`, and `root` its element.
    pub fn document(name: &str, root: &str, comment: Option<&str>, body: impl FnOnce(&mut Self)) -> String {
        let mut xml = Self("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".into());
        xml.0.extend(comment.map(|comment| format!("<!-- {comment} -->\n")));
        xml.0.extend(["<Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:", name, "\">"]);
        xml.line(root, body);
        xml.0 + "\n</Document>\n"
    }

    /// Elements to be put into a document later, by [`Self::insert`].
    pub fn fragment(body: impl FnOnce(&mut Self)) -> String {
        let mut xml = Self(String::new());
        body(&mut xml);
        xml.0
    }

    pub fn insert(&mut self, fragment: &str) {
        self.0.push_str(fragment);
    }

    pub fn within(&mut self, path: &str, body: impl FnOnce(&mut Self)) -> &mut Self {
        path.split('/').for_each(|name| self.0.extend(["<", name, ">"]));
        body(self);
        path.rsplit('/').for_each(|name| self.0.extend(["</", name, ">"]));
        self
    }

    /// An element that starts a line, so that a person can read and search the file.
    pub fn line(&mut self, path: &str, body: impl FnOnce(&mut Self)) -> &mut Self {
        self.0.push('\n');
        self.within(path, body)
    }

    /// Banks refuse empty elements, so an empty text writes nothing.
    pub fn text(&mut self, path: &str, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.within(path, |xml| xml.0.push_str(&partial_escape(text))) }
    }

    pub fn amount(&mut self, name: &str, amount: Money) -> &mut Self {
        self.0.extend([
            "<",
            name,
            " Ccy=\"",
            amount.currency.code(),
            "\">",
            &amount.decimal(),
            "</",
            name,
            ">",
        ]);
        self
    }
}
