//! The XML files of the EU and the UN.

use super::{Draft, Fault, eu_birth, is_low_quality};
use crate::slices::screening::entry::Birth;
use engine::Date;
use quick_xml::{
    Reader,
    errors::Error,
    escape::unescape,
    events::{BytesStart, Event},
};

const DEPTH_MAX: usize = 32;

#[derive(Default)]
struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn new(tag: &BytesStart) -> Result<Self, Fault> {
        let mut element = Self { name: tag.local_name().into_inner().into(), ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(malformed)?;
            let value = unescape(&attribute.value).map_err(malformed)?.trim().into();
            element.attributes.push((attribute.key.into_inner().into(), value));
        }
        Ok(element)
    }

    fn all(&self, ending: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name.ends_with(ending))
    }

    /// An attribute or the text of a child. It is empty if there is neither.
    fn get(&self, name: &str) -> &str {
        let attribute = self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
        let child = || self.children.iter().find(|child| child.name == name).map(|child| child.text.trim());
        attribute.or_else(child).unwrap_or_default()
    }

    fn day(&self, name: &str) -> Option<Date> {
        self.get(name).get(..10)?.parse().ok()
    }
}

fn malformed(cause: impl std::fmt::Display) -> Fault {
    Fault::Unreadable(format!("the XML is not well formed ({cause})"))
}

/// Holds one entry's elements at a time.
pub fn read(text: &str, draft: &mut Draft) -> Result<(), Fault> {
    let (mut reader, mut open) = (Reader::from_str(text), Vec::<Element>::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        let more_text = match reader.read_event() {
            Ok(Event::Start(tag)) if open.len() < DEPTH_MAX => {
                open.push(Element::new(&tag)?);
                if let [root] = &open[..] {
                    draft.generated_on = draft.generated_on.max(generated_on(root)?);
                }
                continue;
            }
            Ok(Event::Start(_)) => return Err(malformed("it is nested too deeply")),
            Ok(Event::End(_)) => {
                let (Some(closed), Some(parent)) = (open.pop(), open.last_mut()) else { return Ok(()) };
                match closed.name.as_str() {
                    "sanctionEntity" => eu_entry(&closed, draft)?,
                    "INDIVIDUAL" | "ENTITY" => un_entry(&closed, draft)?,
                    _ => parent.children.push(closed),
                }
                continue;
            }
            Ok(Event::Text(text)) => text.to_string(),
            Ok(Event::CData(text)) => text.to_string(),
            Ok(Event::GeneralRef(name)) => unescape(&format!("&{};", &*name)).map_err(malformed)?.into(),
            Ok(Event::Eof) | Err(Error::Syntax(_)) => return Err(Fault::Truncated),
            Ok(_) => continue,
            Err(_) if reader.buffer_position() as usize >= text.len() => return Err(Fault::Truncated),
            Err(cause) => return Err(malformed(cause)),
        };
        open.last_mut().into_iter().for_each(|element| element.text.push_str(&more_text));
    }
}

fn generated_on(root: &Element) -> Result<Option<Date>, Fault> {
    match root.name.as_str() {
        "export" => Ok(root.day("generationDate")),
        "CONSOLIDATED_LIST" => Ok(root.day("dateGenerated")),
        _ => Err(Fault::Unreadable("it is XML or a web page, but not the EU's or the UN's list".into())),
    }
}

fn id<'a>(entry: &'a Element, name: &str) -> Result<&'a str, Fault> {
    Some(entry.get(name))
        .filter(|id| !id.is_empty())
        .ok_or_else(|| Fault::Unreadable(format!("an entry has no {name}")))
}

fn eu_entry(entity: &Element, draft: &mut Draft) -> Result<(), Fault> {
    if entity.day("delistingDate").is_some_and(|day| Some(day) <= draft.generated_on) {
        return Ok(());
    }
    let entry = draft.entry(id(entity, "logicalId")?);
    for alias in entity.all("nameAlias") {
        let parts = || ["firstName", "middleName", "lastName"].map(|part| alias.get(part)).join(" ");
        let name = Some(alias.get("wholeName").to_string()).filter(|it| !it.is_empty()).unwrap_or_else(parts);
        entry.add_name(&name, alias.get("strong") == "false" || is_low_quality(alias.get("remark")));
    }
    for birth in entity.all("birthdate") {
        let range = (birth.get("yearRangeFrom"), birth.get("yearRangeTo"));
        let text = eu_birth(birth.get("birthdate"), birth.get("year"), range);
        entry.births.extend(Birth::read(&text, birth.get("circa") == "true"));
    }
    Ok(())
}

fn un_entry(listed: &Element, draft: &mut Draft) -> Result<(), Fault> {
    let entry = draft.entry(id(listed, "REFERENCE_NUMBER").or_else(|_| id(listed, "DATAID"))?);
    let parts = ["FIRST_NAME", "SECOND_NAME", "THIRD_NAME", "FOURTH_NAME"].map(|part| listed.get(part));
    entry.add_name(&parts.join(" "), false);
    entry.add_name(listed.get("NAME_ORIGINAL_SCRIPT"), false);
    for alias in listed.all("_ALIAS") {
        for name in alias.get("ALIAS_NAME").split(';') {
            // What follows in brackets is a remark or another spelling, so the name counts with and without it.
            let before_a_remark = name.split('(').next().unwrap_or_default();
            let plain = before_a_remark.split(", born").next().filter(|it| it.trim().contains(' '));
            [name]
                .into_iter()
                .chain(plain)
                .for_each(|name| entry.add_name(name, alias.get("QUALITY") == "Low"));
        }
    }
    for birth in listed.all("DATE_OF_BIRTH") {
        let parts = ["DATE", "YEAR", "FROM_YEAR", "TO_YEAR"].map(|part| birth.get(part));
        let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let stated = Birth::read(&parts.join(" to "), birth.get("TYPE_OF_DATE") == "APPROXIMATELY");
        entry.births.extend(stated.or_else(|| Birth::read(birth.get("NOTE"), true)));
    }
    Ok(())
}
