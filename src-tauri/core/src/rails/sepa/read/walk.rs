//! Streams an XML file as the elements of its messages, each with its path, in bounded memory.

use super::{Unreadable, amount::Amount};
use engine::Result;
use quick_xml::{
    Reader,
    encoding::DecodingReader,
    errors::{Error, IllFormedError},
    escape::resolve_predefined_entity,
    events::{BytesRef, BytesStart, Event},
};
use std::io::{BufRead, Read};

const DEPTH_MAX: usize = 64;
/// For one tag, comment or text. The longest field of a bank file has 2,048 characters.
const PIECE_BYTES_MAX: usize = 1 << 20;
const PIECE_TOO_LARGE: Unreadable = Unreadable::BankFileTooLarge("1 MB for one XML tag or text");
/// The decoder can be told the declared encoding only within its first 64 bytes.
const DECLARATION_BYTES_MAX: u64 = 64;

pub enum Node<'a> {
    /// A message begins. `version` is from its namespace, such as `camt.053.001.02`, and may be empty.
    Message {
        root: &'a str,
        version: &'a str,
    },
    Closed(Element<'a>),
}

pub struct Element<'a> {
    /// Local names below the message's root, as in `Stmt/Ntry/Amt`. Empty for the root itself.
    pub path: &'a str,
    pub text: &'a str,
    currency: &'a str,
}

impl Element<'_> {
    pub fn amount(&self) -> Result<Amount, Unreadable> {
        Amount::parse(self.text, self.currency)
            .ok_or_else(|| Unreadable::BankFileBroken(format!("{} holds no amount", self.path)))
    }
}

type Visit<'v> = dyn FnMut(Node) -> Result<(), Unreadable> + 'v;

#[derive(Default)]
struct Place {
    path: String,
    /// For each open element, the length of the path before it.
    starts: Vec<usize>,
    /// The length of the path of the message's root. Some banks put their messages in an envelope.
    root_end: Option<usize>,
    version: String,
    text: String,
    currency: String,
    seen_xml: bool,
    seen_element: bool,
    seen_message: bool,
}

/// Visits what lies inside any element named in `roots`.
pub fn walk(source: &mut dyn BufRead, roots: &[&str], visit: &mut Visit) -> Result<(), Unreadable> {
    // A byte order mark outranks the declaration.
    let unmarked = source.fill_buf().is_ok_and(|start| start.starts_with(b"<?"));
    let mut reader = Reader::from_reader(DecodingReader::new(source).take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut place, mut buffer) = (Place::default(), Vec::new());
    loop {
        buffer.clear();
        reader.get_mut().set_limit(PIECE_BYTES_MAX as u64);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(if place.seen_xml { PIECE_TOO_LARGE } else { Unreadable::NotABankFile });
        }
        match event.map_err(|cause| place.refusal(&cause, reader.buffer_position()))? {
            Event::Start(tag) => place.open(&tag, roots, visit)?,
            Event::End(_) => place.close(visit)?,
            Event::Text(text) if !place.seen_xml && !text.trim().is_empty() => {
                return Err(Unreadable::NotABankFile);
            }
            Event::Text(text) => place.text.push_str(&text),
            Event::CData(text) => place.text.push_str(&text),
            Event::GeneralRef(name) => place.entity(&name)?,
            Event::Decl(declaration) => {
                place.seen_xml = true;
                let declared = declaration.encoder().filter(|declared| declared.is_ascii_compatible());
                if let Some(declared) = declared
                    && unmarked
                    && reader.buffer_position() < DECLARATION_BYTES_MAX
                {
                    reader.get_mut().get_mut().set_encoding(declared);
                }
            }
            Event::DocType(_) => return Err(Unreadable::DoctypeRefused),
            Event::Eof => return place.end(),
            Event::Empty(_) | Event::Comment(_) | Event::PI(_) => {}
        }
        if place.text.len() > PIECE_BYTES_MAX {
            return Err(PIECE_TOO_LARGE);
        }
    }
}

impl Place {
    fn open(&mut self, tag: &BytesStart, roots: &[&str], visit: &mut Visit) -> Result<(), Unreadable> {
        if self.starts.len() == DEPTH_MAX {
            return Err(Unreadable::BankFileTooLarge("64 nested XML elements"));
        }
        let name = tag.local_name().into_inner();
        self.starts.push(self.path.len());
        self.path.extend(["/", name]);
        self.text.clear();
        self.currency.clear();
        (self.seen_xml, self.seen_element) = (true, true);
        for attribute in tag.attributes().with_checks(false).flatten() {
            let key = attribute.key.into_inner();
            if key == "Ccy" {
                self.currency = attribute.value.into();
            } else if let Some(version) = version_in(&attribute.value).filter(|_| key.starts_with("xmlns")) {
                self.version = version.into();
            }
        }
        if self.root_end.is_none() && roots.contains(&name) {
            (self.root_end, self.seen_message) = (Some(self.path.len()), true);
            visit(Node::Message { root: name, version: &self.version })?;
        }
        Ok(())
    }

    fn close(&mut self, visit: &mut Visit) -> Result<(), Unreadable> {
        if let Some(root_end) = self.root_end {
            let path = self.path.get(root_end + 1..).unwrap_or_default();
            visit(Node::Closed(Element { path, text: self.text.trim(), currency: &self.currency }))?;
            self.root_end = self.root_end.filter(|_| !path.is_empty());
        }
        self.path.truncate(self.starts.pop().unwrap_or_default());
        self.text.clear();
        Ok(())
    }

    fn entity(&mut self, name: &BytesRef) -> Result<(), Unreadable> {
        match (name.resolve_char_ref(), resolve_predefined_entity(name)) {
            (Ok(Some(character)), _) => self.text.push(character),
            (_, Some(text)) => self.text.push_str(text),
            _ => return Err(Unreadable::BankFileBroken("it uses an unknown XML entity".into())),
        }
        Ok(())
    }

    fn end(&self) -> Result<(), Unreadable> {
        if !self.starts.is_empty() || !self.seen_element {
            Err(Unreadable::BankFileTruncated)
        } else if self.seen_message {
            Ok(())
        } else {
            Err(Unreadable::NotABankFile)
        }
    }

    /// The parser's own words may quote the file, which holds personal data, so they are not passed on.
    fn refusal(&self, cause: &Error, byte: u64) -> Unreadable {
        match cause {
            Error::Io(cause) => Unreadable::BankFileBroken(cause.to_string()),
            Error::Syntax(_) | Error::IllFormed(IllFormedError::MissingEndTag(_)) => {
                Unreadable::BankFileTruncated
            }
            _ if !self.seen_xml => Unreadable::NotABankFile,
            Error::Encoding(_) => {
                Unreadable::BankFileBroken(format!("after byte {byte} it is not in the encoding it declares"))
            }
            _ => Unreadable::BankFileBroken(format!("the XML is not well formed near byte {byte}")),
        }
    }
}

/// National namespaces hold the ISO name as well: `http://…/pain.002.001.03.ch.02.xsd`.
fn version_in(namespace: &str) -> Option<&str> {
    let start = namespace.rfind("pain.0").or_else(|| namespace.rfind("camt.0"))?;
    let version = namespace.get(start..start + "camt.053.001.02".len())?;
    version[4..].bytes().all(|c| c == b'.' || c.is_ascii_digit()).then_some(version)
}
